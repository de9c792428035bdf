"""Links to a #fragment that the target page does not have."""

from collections.abc import Container, Iterable, Iterator
from urllib.parse import unquote

from sitemine_analysis.audit.check import Check
from sitemine_analysis.audit.model import Finding, Kind, Severity
from sitemine_analysis.audit.site import Site, follow

DEAD_FRAGMENT = Kind(
    name="dead-fragment",
    heading="Links to a missing #fragment",
    severity=Severity.WARNING,
    advice="Visitors land at the top of the page, so correct the fragment or restore its element.",
)

# The first three start a script's route, and the last a text fragment. None names an element.
_NO_ANCHORS = ("/", "!", "?", ":~:")
# Sanitisers of Markdown put this before each id, and the page's script then scrolls there.
_SANITISED = "user-content-"


def dead_fragments(names: Container[str], fragments: Iterable[str]) -> set[str]:
    """The fragments that match none of a page's element names, as a browser would look for them."""
    wanted = {f: f.partition(":~:")[0] for f in fragments if not f.startswith(_NO_ANCHORS)}
    return {
        fragment
        for fragment, name in wanted.items()
        if name.lower() not in ("", "top")
        and not any(n in names or _SANITISED + n in names for n in (name, unquote(name)))
    }


def _find(site: Site) -> Iterator[Finding]:
    dead = dict(site.dead_elsewhere)
    for url, fragments in site.fragments().items():
        page = site.responses.get(follow(url, site.forwards).end)
        if page and page.is_page and page.is_html and page.is_complete:
            dead[url] = dead_fragments(site.element_names(page.url), fragments)
    for source, target, fragment, anchor, _ in site.links_to(url for url in dead if dead[url]):
        if fragment in dead[target]:
            yield Finding(DEAD_FRAGMENT.name, f"{target}#{fragment}", "", source, anchor)


CHECK = Check(kinds=(DEAD_FRAGMENT,), find=_find)
