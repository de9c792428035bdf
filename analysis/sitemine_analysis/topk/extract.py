"""Find a page's list, with or without a query."""

from dataclasses import replace

from sitemine_analysis.meaning import Meaning
from sitemine_analysis.topk.model import TopList
from sitemine_analysis.topk.models import Models, default_models
from sitemine_analysis.topk.promised import ListPage, Promise, Taxonomy, count_note, promises
from sitemine_analysis.topk.query import Query, is_matter_of_taste, title_answers
from sitemine_analysis.topk.source import Source
from sitemine_analysis.topk.tables import answer_from_tables
from sitemine_analysis.topk.taxonomy import instance_share
from sitemine_analysis.topk.titles import TitleParse

_VOUCHING_SHARE = 0.4


def extract_list(
    source: Source,
    *,
    query: Query | None = None,
    taxonomy: Taxonomy | None = None,
    meaning: Meaning | None = None,
    models: Models | None = None,
) -> TopList | None:
    """The list that the page's title promises, or the one that answers the query, uncut."""
    titles, models = source.titles, models or default_models()
    wanted = promises(titles, source.lang, models.titles)
    if query is None:
        return ListPage(source, models, meaning).promised(wanted, taxonomy) if wanted else None

    instances = taxonomy(query.head) if taxonomy and query.head else ()
    table = answer_from_tables(source, query, instances, meaning)
    about, is_certain = " | ".join(titles), any(promise.parse.certain for promise in wanted)
    # "The best tents" are the author's picks, and "the lightest tents" are a matter of figures.
    is_measured = bool(query.measure) or not (is_certain or is_matter_of_taste(query))
    # So is a table that the page itself has ranked.
    is_measured |= not is_certain and bool(table and table.is_ranked)
    if (table and is_measured) or not title_answers(query, about, vouched=bool(instances)):
        return table
    listed = ListPage(source, models, meaning)
    found = (
        listed.promised(wanted, taxonomy)
        if is_certain
        else listed.picks(query.k, instances, query.concept)
    )
    names = [item.name for item in found.items] if found else []
    vouched = instance_share(names, instances) >= _VOUCHING_SHARE
    if not found or not title_answers(query, about, vouched=vouched):
        return table
    # The same items have more attributes in a table.
    is_same = table and all(map(str.__contains__, names, (item.name for item in table.items)))
    return table if table and is_same and len(table.items) >= min(query.k, len(names)) else found


def continue_list(start: TopList, source: Source) -> TopList:
    """Add the items of the list's next page. If it has no new ones, the list ends where it was."""
    assert start.promise
    promise = Promise(start.title, TitleParse(start.promise, 1))
    more = ListPage(source, default_models(), is_part=True).promised([promise], None)
    names = {item.name for item in start.items}
    new = [item for item in more.items if item.name not in names] if more else []
    if more is None or not new:
        return replace(start, next_url=None)
    if not {item.rank for item in start.items}.isdisjoint(item.rank for item in new):
        last = max(item.rank for item in start.items)
        new = [replace(item, rank=last + position) for position, item in enumerate(new, 1)]
    items = tuple(sorted((*start.items, *new), key=lambda item: item.rank))
    return replace(
        start,
        columns=tuple(dict.fromkeys((*start.columns, *more.columns))),
        items=items,
        note=count_note(start.promise.k, len(items)),
        next_url=more.next_url if len(items) < start.promise.k else None,
    )


def cut_to(found: TopList, k: int) -> TopList:
    items = found.items
    if len(items) >= k:
        whole = found.items[0].rank == 1
        return replace(
            found, items=found.items[:k], note=None if whole and len(items) > k else found.note
        )
    return replace(found, note=found.note or f"{k} were asked for, and the page has {len(items)}.")
