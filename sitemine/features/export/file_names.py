"""File names that mirror a site's addresses and are safe on every system."""

import re
import unicodedata
from collections.abc import Iterator
from hashlib import blake2b
from itertools import count
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

_PAGE_SUFFIX = re.compile(r"(?<=.)\.(?:[sx]?html?|php|aspx?|jsp|md)$", re.I)
_RESERVED = re.compile(r"(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³])(?=\.|$)", re.I)
_LONGEST_NAME = 80
_LONGEST_FOLDER = 80
# Windows allows 260 characters, which include the folder that the user names.
_LONGEST_FOLDERS = 120


def file_names(url: str, *, with_host: bool) -> Iterator[PurePosixPath]:
    """The relative paths that a page may have, the best first, without end."""
    address = urlsplit(url)
    *folders, name = map(unquote, address.path.removeprefix("/").split("/"))
    stem = _PAGE_SUFFIX.sub("", name) or "index"
    stem = _safe(f"{stem}_{unquote(address.query)}" if address.query else stem, _LONGEST_NAME)
    folder = PurePosixPath()
    for part in [address.netloc] * with_host + folders:
        safe = _safe(part, _LONGEST_FOLDER)
        # Only files end in ".md", so no page takes a name that a folder needs.
        deeper = folder / (f"{safe}_" if safe.lower().endswith(".md") else safe)
        if len(str(deeper).encode()) > _LONGEST_FOLDERS:
            break
        folder = deeper
    yield folder / f"{stem}.md"
    for attempt in count():
        yield folder / f"{stem}-{_digest(f'{attempt} {url}')}.md"


def same_file_key(path: PurePosixPath) -> str:
    """Equal for paths that Windows or macOS takes for one file."""
    return unicodedata.normalize("NFKD", str(path).upper()).casefold()


def _safe(name: str, longest: int) -> str:
    kept = (
        c if c in "._-=+,@" or unicodedata.category(c)[0] in "LMN" else "-"
        for c in unicodedata.normalize("NFC", name)
    )
    safe = re.sub(r"^[.-]|\.$", "_", "".join(kept)) or "_"
    if _RESERVED.match(safe):
        safe = f"_{safe}"
    if len(safe.encode()) <= longest:
        return safe
    digest = _digest(name)
    return f"{safe.encode()[: longest - len(digest) - 1].decode(errors='ignore')}-{digest}"


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=4).hexdigest()
