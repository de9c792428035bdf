"""The command `competing`."""

from sitemine.features.competing import run
from sitemine.registry.commands import Command

competing = Command(
    run=run.competing,
    examples=("sitemine competing", "sitemine competing --order-by clicks -o competing.xlsx"),
    activity="Comparing",
    pools_sites=False,
    uses_shards=True,
)
