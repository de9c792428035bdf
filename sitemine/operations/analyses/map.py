"""The site map, for the report and for SQL. Its command is in `cli.site_map`."""

from sitemine.operations.analysis import Analysis, DefaultRun
from sitemine.operations.site_map import default_map, load_map
from sitemine.report.tabs import Tab

ANALYSIS = Analysis(
    default=DefaultRun(
        views=("sections", "section_pages"),
        compute=lambda site: default_map(site.database, site.crawl, site.corpus),
        load=load_map,
        activity="Mapping",
        tabs=(Tab("map", "Site map"), Tab("treemap", "Treemap")),
        order=10,
    )
)
