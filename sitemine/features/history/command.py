"""The command `history`."""

from sitemine.features.history import run
from sitemine.registry.commands import Command

history = Command(
    run=run.history,
    examples=("sitemine history /shop/tall-jug/",),
    activity="Reading",
    pools_sites=False,
)
