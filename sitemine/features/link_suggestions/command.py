"""The command `suggest-links`."""

from sitemine.features.link_suggestions import run
from sitemine.registry.commands import Command

suggest_links = Command(
    run=run.suggest_links,
    examples=("sitemine suggest-links -o links.xlsx", "sitemine suggest-links guide/install.html"),
    activity="Reading",
    pools_sites=False,
)
