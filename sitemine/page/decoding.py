"""From bytes to text, trusting the bytes over what is declared about them."""

import codecs
import re
from collections.abc import Callable

from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding, read_bom

_WESTERN = "cp1252"
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_MARKUP = re.compile(rb"<[^<>]*>")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_SAMPLE_BYTES = 200_000
_PUNCTUATION = "\xa0‘’“”„«»–—…•·©®™€£§°"
_CENTRAL_EUROPEAN = "ąćęłńóśźż áčďéěíňóřšťúůýž áäčďéíĺľňóôŕšťúýž áéíóöőúüű ăâîşţ čćđšž"
# The accented letters of each language. In a tie the first code page wins.
_LATIN_ALPHABETS = {
    _WESTERN: "àâçèéêëîïôùûüœ äöüßé áéíñóúü¿¡ºª áàâãçéêíóôõúºª àèéìòù åäöæøé áðéíóúýþæö àçèéíïòóúü",
    "cp1250": _CENTRAL_EUROPEAN,
    "iso8859-2": _CENTRAL_EUROPEAN,
    "cp1254": "çğıöşüâi̇",
    "cp1257": "ąčęėįšųūž āčēģīķļņšūž",
}


def decode_html(body: bytes, content_type: str = "") -> tuple[str, str]:
    """The text of a page, and the encoding that gave it."""
    return _decode(body, lambda: _declared(body, content_type))


def decode_text(data: bytes) -> str:
    """The text of a file that declares no encoding, whichever program saved it."""
    return _decode(data, list)[0]


def without_controls(text: str) -> str:
    """Drop control characters, except tab and line feed."""
    return text if text.isprintable() else _CONTROL.sub("", text)


def one_line(text: str) -> str:
    """Collapse white space, as a browser does."""
    line = " ".join(text.split())
    return line if line.isprintable() else _CONTROL.sub("", line)


def _decode(data: bytes, declared: Callable[[], list[str]]) -> tuple[str, str]:
    encoding, mark = read_bom(data)
    data = data[len(mark or b"") :]
    if not (encoding := encoding or _by_shape(data)):
        try:
            # Legacy text is almost never valid UTF-8 by chance, so valid UTF-8 beats any label.
            return data.decode(), "utf-8"
        except UnicodeDecodeError:
            encoding = "utf-8" if _mostly_decodes(data, "utf-8", 2) else _legacy(data, declared())
    return data.decode(encoding, "replace"), encoding


def _by_shape(data: bytes) -> str | None:
    if data[1:8:2] == b"\0\0\0\0":
        return "utf-16-le"
    if data[0:8:2] == b"\0\0\0\0":
        return "utf-16-be"
    return "iso2022_jp" if b"\x1b" in data and b"\x1b$" in data and data.isascii() else None


def _declared(body: bytes, content_type: str) -> list[str]:
    labels = (http_content_type_encoding(content_type), html_body_declared_encoding(body))
    names = dict.fromkeys(codecs.lookup(label).name for label in labels if label)
    return [name for name in names if not name.startswith("utf")]


def _legacy(data: bytes, declared: list[str]) -> str:
    """A label that fits the bytes, or else the encoding that they suggest."""
    text = _MARKUP.sub(b" ", data)[:_SAMPLE_BYTES]
    latin = _has_sparse_accents(text)
    # One damaged character, as where a teaser was cut off, does not refute a label.
    usable = [name for name in declared if _mostly_decodes(data, name, 20)]
    # Servers and editors put a Latin label on anything, and it decodes anything.
    if others := [name for name in usable if name not in _LATIN_ALPHABETS]:
        return others[0]
    if latin:
        best = max(_LATIN_ALPHABETS, key=lambda encoding: _fit(text, encoding))
        credible = (name for name in usable if _fit(text, name) + 1 >= 0.8 * _fit(text, best))
        return next(credible, best)
    from charset_normalizer import from_bytes  # Slow to import, and rarely needed.

    found = from_bytes(text, preemptive_behaviour=False).best()
    return found.encoding if found else next(iter(usable), _WESTERN)


def _mostly_decodes(data: bytes, encoding: str, sound_per_broken: int) -> bool:
    try:
        text = data.decode(encoding, "replace")
    except (LookupError, UnicodeError):
        return False
    broken = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - broken > sound_per_broken * broken


def _has_sparse_accents(data: bytes) -> bool:
    """True of Latin scripts. In others, whole words are made of high bytes."""
    runs = _HIGH_RUN.findall(data[:_SAMPLE_BYTES].replace(b"\xa0", b" "))
    return sum(map(len, runs)) <= 2 * len(runs)


def _fit(data: bytes, encoding: str) -> int:
    """How many of the non-ASCII characters one language that uses this code page accounts for.

    Statistical detectors need more than the few accents of a short page.
    """
    characters = b"".join(_HIGH_RUN.findall(data)).decode(encoding, "replace").lower()
    return max(
        sum(character in alphabet or character in _PUNCTUATION for character in characters)
        for alphabet in _LATIN_ALPHABETS[encoding].split()
    )
