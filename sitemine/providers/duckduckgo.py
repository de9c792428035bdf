"""DuckDuckGo's result page for browsers without scripts. It is no API, and may challenge us."""

from urllib.parse import parse_qs, urlsplit

from parsel import Selector

from sitemine.items import Fetched
from sitemine.page.decoding import decode_html
from sitemine.providers.provider import Hit, Provider
from sitemine.urls.identity import resolve


class DuckDuckGo(Provider):
    name = "duckduckgo"
    default_address = "https://html.duckduckgo.com/"
    is_api = False

    def url(self, query: str) -> str:
        return self.endpoint("/html/", q=query[:499])

    def read(self, reply: Fetched) -> list[Hit]:
        page = Selector(
            decode_html(reply.body, reply.header("content-type"))[0] or "<p>", type="html"
        )
        if reply.status in (202, 403) or page.css("form#challenge-form, [class*=anomaly-modal]"):
            raise self.refused(
                "it asks for proof of a person, so sitemine stops. Use another --provider."
            )
        self.check_status(reply)
        links = page.css(".web-result:not(.result--ad):not(.result--no-result) a.result__a")
        if not links and not page.css(".no-results, .result--no-result"):
            raise self.broken("its page has changed, and no results can be read from it")
        return [
            Hit(_target(link.attrib.get("href", "")), link.xpath("string()").get(""))
            for link in links
        ]


def _target(href: str) -> str:
    """The address behind DuckDuckGo's own redirect, which is never requested."""
    parts = urlsplit(resolve("https://duckduckgo.com/", href) or "")
    is_redirect = parts.path == "/l/" and (parts.hostname or "").endswith("duckduckgo.com")
    return parse_qs(parts.query).get("uddg", [""])[0] if is_redirect else href
