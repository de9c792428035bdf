from scrapy import Request
from scrapy.core import downloader
from scrapy.utils.httpobj import urlparse_cached

from sitemine.urls.identity import is_loopback


class Downloader(downloader.Downloader):
    """Scrapy shares one limit on open requests among a host's ports. On loopback each is a site."""

    def get_slot_key(self, request: Request) -> str:
        key = super().get_slot_key(request)
        is_chosen = self.DOWNLOAD_SLOT in request.meta or key in self.per_slot_settings
        return key if is_chosen or not is_loopback(request.url) else urlparse_cached(request).netloc
