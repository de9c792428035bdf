"""How many pages link to each URL, and its PageRank within the site."""

from array import array
from collections.abc import Mapping, Sequence

import numpy as np

from sitemine.store import Connection
from sitemine.store.crawls import Crawl
from sitemine.store.pages import links
from sitemine.store.pages.snapshot import Fetch
from sitemine_analysis.link_scores import page_rank


def save_link_weights(
    connection: Connection, crawl: Crawl, fetches: Sequence[Fetch], forward: Mapping[int, int]
) -> None:
    """A redirect passes its score to its target, and a duplicate to its original."""
    nodes = {fetch.url_id: node for node, fetch in enumerate(fetches)}
    # Such as a folder, which stands for its imported index.
    nodes |= {url_id: nodes[to] for url_id, to in forward.items() if to in nodes} | nodes
    inlinks, degrees, targets = np.zeros(len(fetches), int), array("i"), array("i")
    for node, fetch in enumerate(fetches):
        heir = fetch.redirect_id or fetch.duplicate_of_id
        shown = links.shown_targets(connection, fetch) if fetch.is_page and not heir else [heir]
        linked = sorted({nodes[url_id] for url_id in shown if url_id in nodes} - {node})
        inlinks[linked] += not heir
        degrees.append(len(linked))
        targets.extend(linked)
    scores = page_rank(np.frombuffer(degrees, np.int32), np.frombuffer(targets, np.int32))
    weights = zip(fetches, inlinks.tolist(), scores.tolist(), strict=True)
    # Rounded, since the last digits depend on the order of the sums.
    links.save_weights(
        connection, crawl.id, ((v.url_id, count, float(f"{s:.5g}")) for v, count, s in weights)
    )
