"""A hash of what a page says, which is the same for pages made from one pattern."""

import re
from hashlib import blake2b
from urllib.parse import unquote

from sitemine.urls.identity import path_of

_SHORTEST_TOKEN = 8
TOKEN = re.compile(
    r"(?<![A-Za-z0-9])(?=[A-Za-z]*\d)(?=\d*[A-Za-z])"
    rf"[A-Za-z0-9]{{{_SHORTEST_TOKEN},}}(?:-[0-9a-f]{{4,12}}){{0,4}}"
)
"""A run of letters and digits that looks generated, such as a session id."""
_FIGURES = re.compile(r"\d[\d\s.,:/-]*")


def signature(url: str, title: str, text: str) -> bytes:
    """The same for pages that differ only in figures, and in repeating their own address."""
    words = f"{title}\n{text}"
    path = path_of(url)
    for echo in (url, path, unquote(path), path.partition("?")[0], path.strip("/")):
        words = words.replace(echo, "") if len(echo) > 1 else words
    # Looking for a token at every letter would cost as much as parsing the page.
    plain = [
        TOKEN.sub("#", word) if len(word) >= _SHORTEST_TOKEN and not word.isalpha() else word
        for word in words.split(" ")
    ]
    return blake2b(_FIGURES.sub("#", " ".join(plain)).encode(), digest_size=8).digest()
