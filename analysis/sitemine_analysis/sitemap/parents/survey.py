"""All that is known of a site before any parent is scored."""

from sitemine_analysis.sitemap.parents.declarations import Declarations
from sitemine_analysis.sitemap.parents.evidence import Evidence
from sitemine_analysis.sitemap.parents.filing import by_filing, by_wider_listing, categories
from sitemine_analysis.sitemap.parents.layouts import layouts
from sitemine_analysis.sitemap.site import Site


class Survey(Evidence):
    """The evidence, with the categories and the declarations that follow from it."""

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        named = categories(self)
        self.pointers |= {"filed": by_filing(self, named), "wider": by_wider_listing(self, named)}
        self.declared = Declarations(self)
        self.layouts = layouts(site)
