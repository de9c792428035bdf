"""The command `attach`."""

from sitemine.features.attach import run
from sitemine.registry.commands import Command

attach = Command(
    run=run.attach,
    examples=(
        "sitemine attach Pages.csv --name search",
        "sitemine attach analytics.xlsx --name visits -o unmatched.csv",
        "sitemine attach --name search --remove",
    ),
    activity="Attaching",
    pools_sites=False,
)
