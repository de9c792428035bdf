"""The MediaWiki Action API."""

from urllib.parse import quote

from sitemine.items import Fetched
from sitemine.page.urls import origin
from sitemine.providers.provider import RESULTS, Hit, Provider, json_object, member
from sitemine_analysis.topk.query import parse_query


class Wikipedia(Provider):
    name = "wikipedia"
    default_address = "https://en.wikipedia.org/"

    def url(self, query: str) -> str:
        # Its rankings are called "List of ...", and every word that is searched for must occur.
        words = f"list of {parse_query(query).subject}" if query.isascii() else query
        return self.endpoint(
            "/w/api.php",
            action="query",
            list="search",
            format="json",
            srsearch=words[:300],
            srlimit=RESULTS,
        )

    def read(self, reply: Fetched) -> list[Hit]:
        if reply.status in (403, 429):
            raise self.refused(
                f"it answered {reply.status}. Wait a minute, and set SITEMINE_CONTACT to your "
                "address, which raises the limit."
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
            rows = [{"url": self._article(title), "title": title} for title in titles if title]
        return self.hits(rows)

    def _article(self, title: str) -> str:
        name = quote(title.replace(" ", "_"), safe=";@$!*(),/~:", errors="replace")
        return f"{origin(self.address)}/wiki/{name}"
