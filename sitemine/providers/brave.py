"""The Brave Search API."""

import os

from sitemine.errors import UsageError
from sitemine.items import Fetched
from sitemine.providers.provider import RESULTS, Hit, Provider, json_object, member

# Not a Scrapy setting, because those are logged.
KEY_VARIABLE = "BRAVE_API_KEY"


class Brave(Provider):
    name = "brave"
    default_address = "https://api.search.brave.com/"
    address_setting = "SITEMINE_BRAVE_URL"

    def url(self, query: str) -> str:
        words = " ".join(query.split()[:50])[:400]
        return self.endpoint(
            "/res/v1/web/search",
            q=words,
            count=RESULTS,
            result_filter="web",
            text_decorations="false",
        )

    def headers(self) -> dict[str, str]:
        key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (key and key.isascii() and key.isprintable()):
            raise UsageError(f"brave needs a key. Put it in the environment as {KEY_VARIABLE}.")
        return {"X-Subscription-Token": key, "Accept": "application/json"}

    def read(self, reply: Fetched) -> list[Hit]:
        # Only known codes are shown: an error's own words could quote the key.
        data = json_object(reply)
        errors = data.get("errors")
        code = member(
            errors[0] if errors and isinstance(errors, list) else data.get("error"), "code"
        )
        if code == "SUBSCRIPTION_TOKEN_INVALID":
            raise self.refused(f"the key is not valid. Check {KEY_VARIABLE}.")
        if code == "QUOTA_LIMITED":
            raise self.refused("the month's quota is used up. Use another --provider.")
        self.check_status(reply)
        if data.get("type") != "search":
            raise self.broken("its reply is not a search")
        return self.hits(member(data, "web", "results") or [])
