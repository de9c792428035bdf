"""The command `clusters`."""

from sitemine.features.topics import run
from sitemine.registry.commands import Command

clusters = Command(
    run=run.clusters,
    examples=(
        "sitemine clusters",
        "sitemine clusters --similarity meaning",
        "sitemine clusters --method threshold --threshold 0.4 --fields keywords,description",
        "sitemine clusters --method hierarchical -o dendrogram.svg",
    ),
    activity="Clustering",
    formats=("svg",),
    uses_shards=True,
)
