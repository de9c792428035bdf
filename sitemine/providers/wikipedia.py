"""The MediaWiki Action API."""

import re
from urllib.parse import quote

from sitemine.errors import UsageError
from sitemine.items import Fetched
from sitemine.providers.provider import RESULTS, Hit, Provider, json_object, member
from sitemine.urls.identity import origin
from sitemine_analysis.topk.query import parse_query

_CONTACT = re.compile(r"\(\+|\w@\w|https?://")


class Wikipedia(Provider):
    name = "wikipedia"
    default_address = "https://en.wikipedia.org/"

    def url(self, query: str) -> str:
        return self._url("/w/api.php", query)

    def urls(self, query: str) -> list[str]:
        """Wikimedia keeps its scripts under /w/, and a plain installation does not."""
        return list(dict.fromkeys((self.url(query), self._url("/api.php", query))))

    def check_agent(self, user_agent: str) -> None:
        is_wikimedia = origin(self.address).endswith(".wikipedia.org")
        if is_wikimedia and not _CONTACT.search(user_agent):
            raise UsageError(
                "Wikipedia may block a program that does not say who runs it. Set SITEMINE_CONTACT "
                "to your e-mail address or your site, as in -s SITEMINE_CONTACT=me@example.org."
            )

    def _url(self, path: str, text: str) -> str:
        query, words = parse_query(text), text
        # Every word that is searched for must occur. Wikipedia's rankings are called "List of",
        # and the search that comes with MediaWiki knows no word's other forms.
        if text.isascii() and origin(self.address).endswith("wikipedia.org"):
            words = f"list of {query.subject}"
        elif text.isascii() and query.concept:
            words = f"{query.concept} {query.location or ''}".strip()
        search = {"search": words[:300], "what": "text", "limit": RESULTS}
        # The list has the order of the hits, and the generator has their addresses.
        both = {prefix + name: value for prefix in ("sr", "gsr") for name, value in search.items()}
        return self.endpoint(
            path,
            action="query",
            format="json",
            list="search",
            generator="search",
            prop="info",
            inprop="url",
            **both,
        )

    def read(self, reply: Fetched) -> list[Hit]:
        if reply.status in (403, 429):
            raise self.refused(
                f"it answered {reply.status}. Wait a minute, and check that SITEMINE_CONTACT "
                "has your address."
            )
        if reply.status == 404:
            raise self.refused(
                "it has no API there. Set SITEMINE_SEARCH_URL to the wiki's api.php."
            )
        self.check_status(reply)
        data = json_object(reply)
        if error := data.get("error"):
            cause = str(member(error, "info") or error)[:200].rstrip(".")
            raise (
                self.refused(f"{cause}.")
                if member(error, "code") == "ratelimited"
                else self.broken(cause)
            )
        rows = member(data, "query", "search")
        if isinstance(rows, list):
            titles = (str(member(row, "title") or "") for row in rows)
            pages = member(data, "query", "pages")
            urls = {
                str(member(page, "title")): member(page, "fullurl")
                for page in (pages.values() if isinstance(pages, dict) else ())
            }
            rows = [{"url": urls.get(t) or self._article(t), "title": t} for t in titles if t]
        return self.hits(rows)

    def _article(self, title: str) -> str:
        """For a saved reply that gives no addresses."""
        name = quote(title.replace(" ", "_"), safe=";@$!*(),/~:", errors="replace")
        return f"{origin(self.address)}/wiki/{name}"
