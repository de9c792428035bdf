"""Plain text from a meta tag into which a system has copied HTML."""

import re
from html import unescape

_OVERLONG_REFERENCE = re.compile(r"&#\d{9,};?")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*(?:>|$)")
# A page about HTML may name a tag, but does not close it or give it attributes.
_SIGN_OF_MARKUP = re.compile(r"</[a-zA-Z]|<br\b|<\w+ [\w-]+=|^<p>")


def without_markup(text: str) -> str:
    if "&" not in text and "<" not in text:
        return text
    text = unescape(_OVERLONG_REFERENCE.sub("", text))
    return " ".join((_TAG.sub(" ", text) if _SIGN_OF_MARKUP.search(text) else text).split())
