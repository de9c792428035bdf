"""Read a report without a browser."""

import gzip
import json
from base64 import b64decode

from parsel import Selector


def unpacked(path):
    """Its visible HTML and its data as one text, without the times that each crawl has anew."""
    html = path.read_text(encoding="utf-8")
    data = {
        script.attrib["id"]: json.loads(gzip.decompress(b64decode(script.css("::text").get())))
        for script in Selector(html).css("script[id^=data-]")
    }
    del data["data-pages"]["pages"]["columns"]["response_ms"]
    return html.partition("<script")[0] + json.dumps(data, ensure_ascii=False, indent=0)
