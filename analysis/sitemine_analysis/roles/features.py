"""Describe each page for the models that tell utility pages and lists from content.

No feature knows a theme. The part of a name before the dot is the signal that it belongs to.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence

import numpy as np

from sitemine_analysis.pages import is_closed
from sitemine_analysis.roles.conventions import Address
from sitemine_analysis.roles.survey import Edge, Survey
from sitemine_analysis.text.names import name_key

Features = dict[str, np.ndarray]

_PAGES_WITH_ONE_LABEL = 3
_SHARED_WITH_KIND = """
    text.unique text.after_entries entries.headings entries.fill listed.under_heading
    label.generic robots.noindex rel.files
    """.split()


def describe_pages(
    survey: Survey, addresses: Sequence[Address], sequels: Mapping[int, int]
) -> Features:
    features = (
        _text(survey) | _entries(survey) | _inlinks(survey) | _declared(survey)
    ) | _addresses(survey, addresses)
    features["paging.is_later"] = marked(len(survey), sequels.keys())
    features["paging.is_first"] = marked(len(survey), sequels.values())
    # Pages with one shape of address and one template are nearly always alike.
    kinds = numbered(zip(map(_shape, addresses), survey["place"].tolist(), strict=True))
    for name in _SHARED_WITH_KIND:
        features[f"{name}_in_kind"] = mean_by(kinds, features[name])
    return {name: np.asarray(values, float) for name, values in features.items()}


def _text(survey: Survey) -> Features:
    size, prose = len(survey), survey["prose"]
    page, opening, length = survey.passages
    pairs = np.unique(opening.astype(np.int64) * size + page)
    openings, pages_with = np.unique(pairs // size, return_counts=True)
    is_unique = pages_with[np.searchsorted(openings, opening)] == 1
    sampled = np.bincount(page, length, size)
    unique = np.bincount(page, length * is_unique, size) / np.maximum(1, sampled)
    return {
        "text.unique": scaled(unique * prose / 50, 40),
        "text.borrowed": (1 - unique) * (sampled > 0),
        "text.none": prose < 60,
        "text.links": survey["linked"] / np.maximum(1, survey["linked"] + prose),
        "text.before_entries": scaled(survey["before_entries"] / 100, 20),
        "text.after_entries": 1 - survey["before_entries"] / np.maximum(1, prose),
    }


def _entries(survey: Survey) -> Features:
    edges, size = survey.edges, len(survey)
    is_entry, is_heading = edges.have(Edge.ENTRY), edges.have(Edge.HEADING)
    in_main = is_entry & edges.have(Edge.IN_MAIN)

    def of_source(counted: np.ndarray) -> np.ndarray:
        return np.bincount(edges.source, counted, size)

    entries = of_source(is_entry)
    is_item = (survey["month"] > 0) | (survey["is_item"] > 0)
    lists_more = entries[edges.source] > entries[edges.target]
    return {
        "entries.any": entries > 0,
        "entries.in_main": scaled(of_source(in_main), 12),
        "entries.headings": scaled(of_source(is_heading), 6),
        # Related stories come after an article. A listing has little before its first entry.
        "entries.fill": entries / (entries + 0.5 + survey["before_entries"] / 100),
        "entries.of_items": of_source(is_entry & is_item[edges.target])
        / (entries + 0.5 + survey["before_entries"] / 100),
        "entries.link_back": of_source(is_entry & returned(edges.source, edges.target, size))
        / (entries + 0.5 + survey["before_entries"] / 100),
        "entries.numbered_on": of_source(edges.have(Edge.NUMBER) & ~edges.have(Edge.IN_MAIN)) > 0,
        "listed.under_heading": scaled(np.bincount(edges.target, is_heading, size), 3),
        "listed.by_longer": scaled(np.bincount(edges.target, in_main & lists_more, size), 3),
    }


def _inlinks(survey: Survey) -> Features:
    edges, size = survey.edges, len(survey)
    inlinks = np.bincount(edges.target, minlength=size)

    def share(counted: np.ndarray) -> np.ndarray:
        return np.asarray(np.bincount(edges.target, counted, size) / np.maximum(1, inlinks))

    # "History" and "Print" lead to another page from each page that has them.
    pairs = np.unique(edges.label.astype(np.int64) * size + edges.target)
    labels, targets_with = np.unique(pairs // size, return_counts=True)
    is_common = targets_with[np.searchsorted(labels, edges.label)] >= _PAGES_WITH_ONE_LABEL
    is_tool = is_common & (edges.label > 0) & ~edges.have(Edge.STEP | Edge.NUMBER | Edge.IN_MAIN)
    is_named = np.bincount(edges.target, edges.have(Edge.NAMES), size) > 0
    in_menu = (survey["in_menu"] > 0) | (survey["in_sidebar"] > 0)
    return {
        "rel.files": share(edges.have(Edge.TAG | Edge.CATEGORY | Edge.AUTHOR)) > 0,
        "rel.nofollow": share(edges.have(Edge.NOFOLLOW)),
        "label.generic": share(is_tool) * ~is_named,
        "label.never_named": (inlinks > 0) & ~is_named & ~in_menu,
        "label.one_page_links": (inlinks == 1) & ~is_named & ~in_menu,
        "trail.has_it": share(edges.have(Edge.TRAIL)) > 0,
        "menu.has_it": survey["in_menu"],
    }


def _declared(survey: Survey) -> Features:
    names, canonical = survey.names, survey["canonical"].astype(int)
    is_other = canonical != np.arange(len(survey))
    is_twin = np.array([names[page] == names[other] for page, other in enumerate(canonical)])
    # A theme that gives every page the same canonical or the same name says nothing by it.
    is_twin &= np.bincount(canonical)[canonical] < max(3, len(survey) / 3)
    # Nor does a staging site, all of which is noindex. So is most of a wiki, but not its top page.
    noindex, top = survey["noindex"], survey.numbers[min(survey.numbers, key=len)]
    is_open = noindex.mean() < 0.97 and not (noindex[top] and is_closed(noindex.tolist()))
    return {
        "robots.noindex": survey["noindex"] * is_open,
        "robots.nofollow": survey["noindex"] * survey["nofollow"] * is_open,
        "canonical.twin": is_other & is_twin,
        "type.item": survey["is_item"],
        "type.list": survey["is_list"],
        "type.dated": survey["month"] > 0,
        "type.described": survey["is_described"],
    }


def _addresses(survey: Survey, addresses: Sequence[Address]) -> Features:
    edges = survey.edges
    may_be_view = np.array([bool(a.options) or ":" in a.path + a.name for a in addresses])
    suspect = may_be_view[edges.target]
    views = {
        target
        for source, target in zip(edges.source[suspect], edges.target[suspect], strict=True)
        if addresses[target].is_view_of(addresses[source])
    }
    at = {(a.steps, a.identity): page for page, a in enumerate(addresses) if not a.options}
    above = np.array([at.get((a.steps[:-1], None), -1) if a.steps[1:] else -1 for a in addresses])
    is_item = np.append((survey["month"] > 0) | (survey["is_item"] > 0), False)
    names = Counter(survey.names)
    return {
        "address.view": marked(len(survey), views),
        "address.verb": np.array([a.has_verb for a in addresses]),
        "address.options": np.array([bool(a.options) for a in addresses]),
        "address.dated": np.array([a.is_dated for a in addresses]),
        "address.numbered": np.array([a.is_numbered for a in addresses]),
        # An attachment lies below its post.
        "address.below_item": is_item[above] * (survey["prose"] < 300) * (survey["in_menu"] == 0),
        # A wiki's talk page has the name of its article, behind a namespace.
        "name.in_namespace": np.array(
            [
                ":" in "".join((*address.steps, address.name))
                and ":" in head.h1
                and names[name_key(head.h1.partition(":")[2])] > 0
                for head, address in zip(survey.heads, addresses, strict=True)
            ]
        ),
        "word.utility": np.array([a.has_word("utility") for a in addresses]),
        "word.list": np.array([a.has_word("archive") or a.has_word("listing") for a in addresses]),
    }


def _shape(address: Address) -> Hashable:
    steps = address.steps
    stem = "#" if steps[:1] and steps[0].isdigit() else steps[0] if len(steps) > 1 else ""
    namespace = address.name.partition(":")[0] if ":" in address.name else ""
    return stem, len(steps), namespace, tuple(name for name, _ in address.parameters)


def returned(source: np.ndarray, target: np.ndarray, size: int) -> np.ndarray:
    """For each link, whether there is one the other way."""
    source, target = source.astype(np.int64), target.astype(np.int64)
    return np.isin(target * size + source, source * size + target)


def scaled(counts: np.ndarray, most: float) -> np.ndarray:
    """From 0 to 1, which it reaches at `most`. The first few count most."""
    return np.asarray(np.log1p(np.minimum(counts, most)) / np.log1p(most))


def marked(size: int, pages: Iterable[int]) -> np.ndarray:
    marks = np.zeros(size, bool)
    marks[list(pages)] = True
    return marks


def numbered(keys: Iterable[Hashable]) -> np.ndarray:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)


def mean_by(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each page, the mean in its group."""
    return np.asarray(np.bincount(groups, values)[groups] / np.bincount(groups)[groups])
