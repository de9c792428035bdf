"""Where in the map each page lies."""

from collections.abc import Iterator

from sitemine_analysis.sitemap.model import Section


def section_paths(
    section: Section, path: tuple[str, ...] = ()
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each URL with the titles of the sections around it. A page on its own is no section."""
    yield from ((entry.url, path) for entry in section.pages)
    for child in section.children:
        yield from section_paths(child, (*path, child.title) if child.page_count > 1 else path)


PATH_STEP = " › "
