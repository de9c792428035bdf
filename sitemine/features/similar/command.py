"""The command `similar`."""

from sitemine.features.similar import run
from sitemine.registry.commands import Command

similar = Command(
    run=run.similar,
    examples=(
        "sitemine similar https://example.org/guide/install.html",
        "sitemine similar install.html upgrade.html --weighting plain",
    ),
    activity="Comparing",
)
