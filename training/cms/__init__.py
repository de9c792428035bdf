"""Sites on real CMSs, in several themes, styles of address and languages."""

import json
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from training import real_sites
from training.cms import dokuwiki, ikiwiki, mediawiki, wordpress
from training.cms.serving import Served

SITES: Mapping[str, Callable[[], AbstractContextManager[Served]]] = {
    "wordpress-dated": wordpress.served,
    "wordpress-plain": partial(
        wordpress.served, theme="twentytwentythree", permalinks="", language="de_DE"
    ),
    "wordpress-widgets": partial(
        wordpress.served,
        permalinks="/%postname%/",
        language="fr_FR",
        category_base="rubrique",
        tag_base="sujet",
        has_widgets=True,
    ),
    "wordpress-numbered": partial(
        wordpress.served, theme="twentytwentytwo", permalinks="/archives/%post_id%", language="ja"
    ),
    "mediawiki-vector": mediawiki.served,
    "mediawiki-plain": partial(mediawiki.served, skin="Timeless", language="de", has_paths=False),
    "mediawiki-monobook": partial(mediawiki.served, skin="MonoBook", language="ru"),
    "dokuwiki-plain": dokuwiki.served,
    "ikiwiki-blog": ikiwiki.served,
}


def crawled(name: str) -> tuple[Path, dict[str, str | None]]:
    """The site's database, and the headline of each page's parent by the page's own headline."""
    path = real_sites.CRAWLS / f"{name}.db"
    truth = path.with_suffix(".truth")
    if not path.exists():
        real_sites.CRAWLS.mkdir(parents=True, exist_ok=True)
        with SITES[name]() as site:
            truth.write_text(json.dumps(site.parents))
            real_sites.crawl(site.url, path, "-s", "SITEMINE_SCOPE=/")
    return path, json.loads(truth.read_bytes())
