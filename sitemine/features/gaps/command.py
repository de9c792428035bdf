"""The command `gaps`."""

from sitemine.features.gaps import run
from sitemine.registry.commands import Command

gaps = Command(
    run=run.gaps,
    examples=("sitemine gaps --site example.org --against example.com",),
    activity="Comparing",
    pools_sites=False,
    uses_shards=True,
)
