"""The command `overlap`."""

from sitemine.features.overlap import run
from sitemine.registry.commands import Command

overlap = Command(
    run=run.overlap,
    examples=("sitemine overlap", "sitemine overlap --threshold 0.6 -o overlap.csv"),
    activity="Comparing",
    uses_shards=True,
)
