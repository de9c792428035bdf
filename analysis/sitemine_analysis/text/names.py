"""Compare the names that a site gives a page, whatever their case, spacing and punctuation."""

import re
from functools import lru_cache

_NOT_LETTERS = re.compile(r"[\W_]+")
_LONGEST_NAME = 200


@lru_cache(maxsize=16_384)
def name_key(text: str) -> str:
    return _NOT_LETTERS.sub("", text[:_LONGEST_NAME]).casefold()
