"""Split text into words."""

import re

_HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff々"
_KATAKANA = "\u30a1-\u30fa\u30fc"
_UNSPACED = f"{_HAN}\u3041-\u309f{_KATAKANA}"
# Vowel signs and accents are parts of words, though they are not letters to `re`.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e"

_ASCII_WORD = re.compile(r"[A-Za-z0-9]+(?:['_]+[A-Za-z0-9]+)*")
_LETTERS = rf"(?:[^\W_{_UNSPACED}]|[{_MARKS}])+"
_WORD = re.compile(rf"{_LETTERS}(?:['_]+{_LETTERS})*|[{_KATAKANA}]+|([{_HAN}]+)")
_UNSPACED_CHARACTER = re.compile(f"[{_UNSPACED}]")
_SPACE_OR_X = b"".join(b" " if bytes([byte]).isspace() else b"x" for byte in range(256))
_OTHER_LETTER = re.compile(r"[^\W\x00-\x7f]")


def split_words(text: str) -> list[str]:
    """The words as they are written.

    Chinese and Japanese have no spaces, so runs of Han characters give overlapping pairs,
    runs of katakana stay whole, and hiragana, which is mostly grammar, is passed over.
    """
    if not text.isascii():
        text = text.replace("’", "'")
        if _OTHER_LETTER.search(text):
            return _split_any_script(text)
    return _ASCII_WORD.findall(text)


def is_unspaced(word: str) -> bool:
    return _UNSPACED_CHARACTER.match(word) is not None


def count_words(text: str) -> int:
    """Words between spaces; in Chinese and Japanese, characters."""
    utf8 = text.encode(errors="replace")
    if text.isascii() or not _may_be_unspaced(utf8):
        # Counts where words begin, in half the time that making a string of each would take.
        return (b" " + utf8.replace(b"\xc2\xa0", b" ").translate(_SPACE_OR_X)).count(b" x")
    spaced, characters = _UNSPACED_CHARACTER.subn(" ", text)
    return len(spaced.split()) + characters


def _may_be_unspaced(utf8: bytes) -> bool:
    """Their characters begin with these bytes, which are far quicker to look for."""
    return any(byte in utf8 for byte in b"\xe3\xe4\xe5\xe6\xe7\xe8\xe9\xef")


def _split_any_script(text: str) -> list[str]:
    words = []
    for match in _WORD.finditer(text):
        if (run := match[1]) and len(run) > 2:
            words += [run[start : start + 2] for start in range(len(run) - 1)]
        else:
            words.append(match[0])
    return words
