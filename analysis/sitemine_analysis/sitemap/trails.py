"""The breadcrumb trails of a site's pages, with those that are known only by how they grow."""

from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter

from sitemine_analysis.sitemap.site import Site
from sitemine_analysis.trails import declared_trail, first_paragraph

_SOUND_SHARE = 0.7


def declared_trails(site: Site) -> list[list[list[int]]]:
    """Each page's trails, as the pages above it from the top down.

    A page has one or none, unless only its copies say where it lies.
    """

    def numbered(urls: Iterable[str], page: int) -> list[int]:
        steps = dict.fromkeys(site.numbers.get(url, page) for url in urls)
        return [step for step in steps if step != page]

    def trails_of(page: int) -> list[list[int]]:
        own = numbered(declared_trail(site.pages[page]), page)
        of_copies = (numbered(urls, page) for urls in site.trails_of_copies.get(page, ()))
        deeper = [steps for steps in of_copies if set(steps) - {site.home}]
        return deeper if deeper and set(own) <= {site.home} else [own] * bool(own)

    return list(map(trails_of, range(len(site))))


def chained_trails(site: Site) -> dict[int, list[list[int]]]:
    """A place holds trails, whatever its look, if each step shows the steps before it there."""
    runs: defaultdict[str, dict[int, tuple[int, ...]]] = defaultdict(dict)
    for number, page in enumerate(site.pages):
        blocks, template, opening = page.blocks[:], set(page.template), first_paragraph(page)
        own: defaultdict[str, dict[int, None]] = defaultdict(dict)
        for url, _, _, rel, at, _ in page.links:
            target = site.numbers.get(url, number)
            if at is None or rel or target in (number, site.home):
                continue
            if at < opening or at in template:
                own[blocks[at].place][target] = None
        for place, targets in own.items():
            runs[place][number] = tuple(targets)
    found: list[tuple[int, dict[int, list[list[int]]]]] = []
    for _, steps in sorted(runs.items()):
        long = {run for run in steps.values() if len(run) > 1}
        sound = {
            run for run in long if all(steps.get(s, ()) == run[:at] for at, s in enumerate(run))
        }
        if len(sound) >= max(2, _SOUND_SHARE * len(long)):
            kept = {
                page: [list(run)] for page, run in steps.items() if len(run) == 1 or run in sound
            }
            found.append((len(sound), kept))
    # The place that tells most sections apart has the last word.
    return {page: own for _, kept in sorted(found, key=itemgetter(0)) for page, own in kept.items()}
