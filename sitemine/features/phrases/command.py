"""The command `dig`."""

from sitemine.features.phrases import run
from sitemine.registry.commands import Command

dig = Command(
    run=run.dig,
    examples=(
        "sitemine dig --by section",
        "sitemine dig -o phrases.svg",
        "sitemine dig https://example.org/rafting --fields keywords --format json",
    ),
    activity="Building the graph",
    formats=("graphml", "svg"),
)
