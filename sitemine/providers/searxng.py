"""SearXNG, and its predecessor searx."""

import re

from sitemine.errors import UsageError
from sitemine.items import Fetched
from sitemine.providers.provider import Hit, Provider, json_object
from sitemine.urls.identity import folder


class Searxng(Provider):
    name = "searxng"
    default_address = ""

    def url(self, query: str) -> str:
        if not self.address:
            raise UsageError("searxng needs the address of an instance. Set SITEMINE_SEARCH_URL.")
        # A word that starts with one of these is a command to it.
        return self.endpoint("/search", q=re.sub(r"(?<!\S)[!:<?]+", "", query), format="json")

    def read(self, reply: Fetched) -> list[Hit]:
        if reply.status == 403:
            raise self.refused("JSON is off. Add json to search.formats in its settings.yml.")
        # The limiter sends a client back to the home page.
        is_sent_home = self.moved_to(reply) in (None, folder(reply.url))
        if reply.status == 429 or (reply.status == 302 and is_sent_home):
            raise self.refused("its limiter is on. Use an instance of your own, or be pass-listed.")
        data = json_object(reply)
        if data.get("error"):
            raise self.broken(str(data["error"])[:200])
        self.check_status(reply)
        hits, failed = self.hits(data.get("results")), data.get("unresponsive_engines")
        if not hits and failed and isinstance(failed, list):
            causes = (
                ": ".join(map(str, pair)) if isinstance(pair, list) else str(pair)
                for pair in failed
            )
            raise self.broken(f"its engines failed ({', '.join(causes)[:200]})")
        return hits
