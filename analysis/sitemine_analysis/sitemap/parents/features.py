"""Describe each pair of a page and a candidate parent. No feature knows a site or a generator.

The part of a name before the dot is the signal that the feature belongs to.
"""

import re
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from sitemine_analysis.sitemap.lists import Listing
from sitemine_analysis.sitemap.parents.candidates import Candidates, likeliest
from sitemine_analysis.sitemap.parents.scoring import CONTRADICTS, Features, compact
from sitemine_analysis.sitemap.parents.survey import Survey
from sitemine_analysis.sitemap.parents.tables import NONE, values_at

# On a site of a few pages, any section is a large share of it.
_SMALL_SITE = 40
_FINDING_AID = re.compile(
    r"\b(?:contents|site ?map|alphabetical|a ?(?:-|–|to) ?z|cross.?reference)\b|"
    r"\b(?:concept|keyword|general) index\b|^(?:list of )?all \w+$",
    re.I,
)


def describe_pairs(survey: Survey, pairs: Candidates) -> Features:
    groups = (_declared, _pointers, _own_lists, _nesting, _links, _addresses, _roles, _layout)
    return {
        name: compact(values) for group in groups for name, values in group(survey, pairs).items()
    }


def _declared(survey: Survey, pairs: Candidates) -> Features:
    declared = survey.declared
    allowed = pairs.at(declared.allowed)
    features = {f"declared.{by}": pairs.at(claims) > 0 for by, claims in declared.by_source.items()}
    return features | {CONTRADICTS: pairs.most(allowed) > allowed}


def _layout(survey: Survey, pairs: Candidates) -> Features:
    """A listing's items are built alike, and unlike the listing."""
    layouts, listed = survey.layouts, pairs.at(survey.listed_whole)
    is_page = pairs.parent != survey.home
    like_others = listed * (pairs.products(layouts, survey.listed_whole.T @ layouts) - 1).clip(0)
    return {
        "layout.likeness": pairs.products(layouts, layouts) * is_page,
        "layout.like_rest_of_list": like_others
        / survey.listed_whole.sum(axis=0)[pairs.parent].clip(1),
        "layout.share_listed": like_others / (layouts @ layouts.sum(axis=0))[pairs.child].clip(1),
    }


def _pointers(survey: Survey, pairs: Candidates) -> Features:
    is_root = pairs.parent == survey.home
    features = {"root.is": is_root}
    for signal, parents in survey.pointers.items():
        named = parents[pairs.child]
        features[f"{signal}.names"] = (named == pairs.parent) & ~is_root
        features[f"{signal}.names_other"] = ~np.isin(named, (NONE, survey.home)) & (
            named != pairs.parent
        )
        if signal in ("up", "trail", "folder"):
            # A theme that shows "Home > This page" on every page says nothing by it.
            varies = np.mean(parents[parents != NONE] != survey.home) if parents.max() > NONE else 0
            features[f"{signal}.names_root"] = (named == pairs.parent) * is_root * varies
            features[f"{signal}.missing"] = (named == NONE) * is_root * np.mean(parents != NONE)
    features["order.previous"] = survey.previous[pairs.child] == pairs.parent
    trails = survey.trails
    continues = [
        any(steps[1:] and steps[:-1] in trails[steps[-1]] for steps in own) for own in trails
    ]
    features["trail.continues"] = features["trail.names"] * np.array(continues)[pairs.child]
    depths = survey.padded(number.count(".") + bool(number) for number in survey.numbers)
    child, parent = depths[pairs.child], depths[pairs.parent]
    features["number.not_above"] = (child > 0) & (parent >= child)
    return features


def _own_lists(survey: Survey, pairs: Candidates) -> Features:
    child, parent = pairs.child, pairs.parent
    whole, listed = pairs.at(survey.listed_whole), pairs.at(survey.listed_by)
    lengths = survey.listed_whole.sum(axis=0)
    blocks = survey.padded(len(page.blocks) - len(page.template) for page in survey.site.pages)
    listers = survey.listed_whole.sum(axis=1)
    one_way = survey.listed_whole - survey.listed_whole.multiply(survey.listed_whole.T)
    few = likeliest(survey, one_way, 8)
    indirect = few.multiply((few @ few).sign())
    # The length of the shortest real list that each page is in.
    least = 1 / np.maximum(
        1e-9, one_way.multiply((lengths > 2) / (1 + lengths)).max(axis=1).toarray().ravel()
    )
    rows, columns = survey.listed_whole.nonzero()
    longer = survey.flags(rows, columns, lengths[columns] > 2 * least[rows])

    # Categories divide a longer list among them. A lone extract, such as "Featured", does not.
    below_home = csr_array(survey.listed_whole.multiply(np.arange(pairs.size) != survey.home))
    widest = np.ravel(below_home.multiply(lengths).tocsr().argmax(axis=1))[child]
    divided = (below_home.T @ (below_home.sum(axis=1) > 1))[widest]
    elsewhere = below_home.sum(axis=1) > 0
    is_extract = pairs.at(below_home) * (lengths[parent] < lengths[widest])

    def share_of_list(matrix: csr_array) -> np.ndarray:
        return np.asarray(whole * (matrix.sum(axis=0) / (1 + lengths))[parent])

    return {
        "list.has": listed,
        "list.has_whole": whole,
        "list.has_deeper": pairs.at(survey.listed_deeper) * (1 - whole),
        "list.share_of_listers": whole / np.maximum(1, listers[child]),
        "list.length": whole * np.log1p(lengths[parent]),
        "list.share_of_site": listed
        * survey.listed_by.sum(axis=0)[parent]
        / (survey.size + _SMALL_SITE),
        "list.is_mutual": listed * values_at(survey.listed_whole, parent, child),
        "list.is_reversed": (1 - listed) * values_at(survey.listed_whole, parent, child),
        # An index lists a page and also the page that introduces it.
        "list.skips_levels": share_of_list(indirect),
        "root.lists": pairs.at(survey.run_of_titles) * (parent == survey.home),
        "list.exclusive": share_of_list(
            survey.listed_whole.multiply(1 / np.maximum(1, listers)[:, None])
        ),
        "list.of_titles": share_of_list(survey.listed_by_title),
        "list.fills_page": whole * np.minimum(1, lengths / (1 + blocks))[parent],
        "list.run_of_titles": pairs.at(survey.run_of_titles),
        "list.in_rare_place": pairs.at(survey.in_rare_place),
        "list.lone_extract": is_extract
        * (1 - (divided - lengths[parent]).clip(0) / (lengths[widest] - lengths[parent]).clip(1)),
        "root.is_divided": (parent == survey.home)
        * elsewhere[child]
        * share_of_list(survey.listed_whole.multiply(elsewhere[:, None])),
        "list.is_divided": pairs.at(below_home)
        * (parent == widest)
        * divided
        / lengths[widest].clip(1),
        "list.gathers_others": share_of_list(longer),
        "list.alphabetical": listed * survey.padded(map(_alphabetical, survey.listed))[parent],
    }


def _alphabetical(entries: list[Listing]) -> float:
    names = [entry.link.anchor.lower() for entry in entries if not entry.in_template]
    return sum(first <= second for first, second in pairwise(names)) / (len(names) + 3)


def _nesting(survey: Survey, pairs: Candidates) -> Features:
    def share(votes: csr_array) -> np.ndarray:
        return np.asarray(pairs.at(votes) / np.maximum(1, votes.sum(axis=1))[pairs.child])

    in_menus, atop = (
        menus.sum(axis=1) / survey.size for menus in (survey.in_menu, survey.atop_menu)
    )
    menu, text = share(survey.nested_in_menu), share(survey.nested_in_text)
    menu *= np.minimum(1, 3 * survey.nested_in_menu.sum(axis=1) / survey.menus_with.clip(1))[
        pairs.child
    ]
    first = share(survey.under_label)
    return {
        "menu.nests": menu,
        "menu.nests_elsewhere": pairs.most(menu) * (menu == 0),
        "menu.top_level": atop[pairs.child] * (pairs.parent == survey.home),
        "menu.labelled_at_top": (in_menus - atop)[pairs.child] * (pairs.parent == survey.home),
        "menu.parent_at_top": in_menus[pairs.parent] * (pairs.parent != survey.home),
        "menu.side_by_side": np.minimum(in_menus[pairs.child], in_menus[pairs.parent])
        * (pairs.parent != survey.home),
        "menu.has": pairs.at(survey.in_menu) * (1 - in_menus[pairs.child]),
        "menu.has_both_ways": pairs.at(survey.in_menu.multiply(survey.in_menu.T)),
        "menu.first_under_label": first,
        "menu.index_under_label": first * survey.is_index[pairs.parent],
        "contents.nests": text,
        "contents.nests_elsewhere": pairs.most(text) * (text == 0),
        "contents.nests_loosely": share(survey.nested_loosely),
    }


def _links(survey: Survey, pairs: Candidates) -> Features:
    child, parent = pairs.child, pairs.parent
    inlinks = survey.linked.sum(axis=1)
    rarity = (1 - survey.back.sum(axis=0)[parent] / survey.size) * (parent != survey.home)
    back = pairs.at(survey.back)
    clicks = survey.clicks
    unlisted = 1 - np.minimum(1, 1.5 * pairs.at(survey.run_of_titles))
    at_top = pairs.at(survey.back_at_top)
    mutual = survey.back.multiply(survey.linked)
    return {
        "link.to_whole_site": (survey.cited.sum(axis=0) / (survey.size + _SMALL_SITE))[parent]
        * (parent != survey.home),
        "link.parent_clicks": clicks[parent],
        "link.down": pairs.at(survey.linked),
        "link.down_in_text": pairs.at(survey.cited),
        "link.share_of_citers": pairs.at(survey.cited)
        / np.maximum(1, survey.cited.sum(axis=1))[child],
        "back.share_at_top": pairs.shares(at_top * rarity),
        "back.alone": pairs.at(survey.back_alone) * rarity,
        "back.returned": back * (mutual.sum(axis=0) / (1 + survey.back.sum(axis=0)))[parent],
        "link.more_popular": (inlinks[parent] > inlinks[child]) * (parent != survey.home),
        # A mention by a page that is no nearer the home page is a cross-reference.
        "link.no_nearer_home": np.clip(1 + clicks[parent] - clicks[child], 0, 2) * unlisted,
    }


def _addresses(survey: Survey, pairs: Candidates) -> Features:
    child, parent, folder = pairs.child, pairs.parent, survey.folder
    routes = [*survey.site.routes, ()]
    depths = np.array([len(steps) for steps in routes])
    in_folder = np.bincount(folder)[folder[child]]
    # On a flat site, sharing the one folder says nothing.
    specificity = (1 - in_folder / survey.size) * (parent != survey.home)
    from_folder = values_at(survey.listed_of_folder, folder[child], parent)
    same = folder[child] == folder[parent]
    both = zip(map(routes.__getitem__, child), map(routes.__getitem__, parent), strict=True)
    above = np.fromiter((low[: len(high)] == high for low, high in both), bool, len(child))
    clicks = survey.clicks
    is_outsider = ~above & (depths[parent] >= depths[child])
    return {
        # A "What next?" page lists the other manuals, which were reached before it.
        "folder.uproots": survey.is_index[child] & is_outsider & (clicks[parent] > clicks[child]),
        "folder.above": above * (parent != survey.home),
        "folder.same": same * specificity,
        "folder.listed": specificity * from_folder / in_folder,
        "folder.listed_from_inside": same * specificity * from_folder / in_folder,
        "folder.fills_list": specificity
        * from_folder
        / (1 + survey.listed_whole.sum(axis=0))[parent],
    }


def _roles(survey: Survey, pairs: Candidates) -> Features:
    site = survey.site
    is_listing, is_item = survey.is_listing, survey.is_item
    is_aid = survey.padded(bool(_FINDING_AID.search(title)) for title in site.titles.pages)
    return {
        "role.listing_above": is_listing[pairs.parent] * (pairs.parent != survey.home),
        "role.item_above": is_item[pairs.parent]
        * is_item[pairs.child]
        * (pairs.parent != survey.home),
        "role.child_is_listing": is_listing[pairs.child],
        "aid.named": is_aid[pairs.parent] * (pairs.parent != survey.home),
    }
