from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware


class ProxyMiddleware(HttpProxyMiddleware):
    """Reads the environment's proxies as curl does: plain HTTP by default, and `all_proxy` too."""

    def __init__(self, auth_encoding: str | None = "latin-1") -> None:
        super().__init__(auth_encoding)
        if for_all := self.proxies.get("all"):
            self.proxies = {"http": for_all, "https": for_all} | self.proxies

    def _get_proxy(self, url: str, orig_type: str) -> tuple[bytes | None, str]:
        # Scrapy would greet https_proxy=HOST:PORT with TLS.
        return super()._get_proxy(url, orig_type and "http")
