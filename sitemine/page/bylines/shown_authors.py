"""Find the author in what a page shows: marked-up names, "By ..." and names under portraits."""

import re
from collections.abc import Iterable, Iterator

from sitemine.page.bylines.names import read_names
from sitemine.page.bylines.surroundings import Surroundings
from sitemine.page.bylines.words import Words, words_for
from sitemine.page.decoding import one_line
from sitemine.page.html.tree import Node, attribute

Found = Iterator[tuple[int, list[str]]]
"""Each block that has names, with the names."""

_MARKS = (
    '[class*=uthor], [class*=yline], [itemprop~=author], a[rel~=author], a[href*="/author"],'
    " a.username"
)
_NAMES = "[itemprop~=name], [class*=name i], .fn"
_AUTHOR_PAGE = re.compile(r"/authors?/[^/?#]+/?$")
_OTHER_PERSON = re.compile(r"review|comment|editor(?!ial)|quote|testimonial|photo|uthori", re.I)
_OTHER_DETAIL = re.compile(
    r"date|time|role|job|position|desc|bio\b|avatar|social|label|categor|tag\b", re.I
)
_GIVEN_NAME = re.compile("first|given", re.I)
_PORTRAIT = re.compile(r"avatar|author|profile|headshot|rounded-full", re.I)
_LONGEST_BYLINE = 160
_MOST_MARKS = 40
_CUE_LENGTH = 30


def shown_authors(around: Surroundings, lang: str | None) -> list[str]:
    found: dict[int, list[str]] = {}
    if around.may_be_post:
        for index, names in _marked(around, lang):
            found.setdefault(index, []).extend(names)
    for index, names in _written(around, around.near, lang):
        found.setdefault(index, names)
    if near := [index for index in found if index in around.near]:
        return found[min(near, key=around.distance)]
    by = words_for(lang).by.match
    for index, names in _written(around, [at for at, text in around.below if by(text)], lang):
        found.setdefault(index, names)
    # Further down, several names are those of a listing or a discussion.
    below = [names for index, names in found.items() if index > around.headline.block]
    if len({names[0] for names in below}) == 1:
        return below[0]
    return next((names for _, names in _pictured(around, lang)), [])


def _marked(around: Surroundings, lang: str | None) -> Found:
    words, blocks = words_for(lang), around.walk.blocks
    for element in around.walk.containers[0].css(_MARKS)[:_MOST_MARKS]:
        if not _is_mark(element):
            continue
        index = around.block_of(element)
        if index is None or index == around.headline.block or not around.is_own(index):
            continue
        if not (names := _names_in(element, lang)):
            continue
        before = blocks[index].text.partition(names[0])[0]
        if not before and len(blocks[index - 1].text) <= _CUE_LENGTH:
            before = blocks[index - 1].text
        if not words.other_person.search(before[-_CUE_LENGTH:]):
            yield index, names


def _is_mark(element: Node) -> bool:
    get = element.attributes.get
    names = f"{get('class')} {get('rel')} {get('itemprop')}"
    # The classes of a whole post name its author, as they do its categories.
    if element.tag in ("html", "body", "article", "main") or _OTHER_PERSON.search(names):
        return False
    is_named = any(hint in names for hint in ("uthor", "yline", "username"))
    return is_named or bool(_AUTHOR_PAGE.search(get("href") or ""))


def _names_in(element: Node, lang: str | None) -> list[str]:
    own_id, words = element.mem_id, words_for(lang)
    parts = [node for node in element.css(_NAMES) if node.mem_id != own_id]
    if text := next(filter(None, (_first_phrase(part, words) for part in parts)), ""):
        if _GIVEN_NAME.search(attribute(parts[0], "class")):
            text = " ".join(part.text() for part in parts[:2])
        return read_names(text, lang, is_prose=True)
    # The marks inside it have their own turn, and are more exact.
    inner = (node for node in element.css(_MARKS) if node.mem_id != own_id)
    if any(_is_mark(node) and not _is_detail(node) and _has_name(node, words) for node in inner):
        return []
    if _is_detail(element):
        return []
    return read_names(_first_phrase(element, words), lang, is_prose=True)


def _is_detail(element: Node) -> bool:
    return bool(_OTHER_DETAIL.search(attribute(element, "class")))


def _has_name(element: Node, words: Words) -> bool:
    return bool(_first_phrase(element, words))


def _first_phrase(element: Node, words: Words) -> str:
    """The text up to the first tag that no "and" bridges, since a role or a date often follows."""
    text = attribute(element, "content") or element.text(separator="\0")
    phrase = ""
    for piece in filter(None, map(one_line, text.split("\0", _MOST_MARKS)[:_MOST_MARKS])):
        is_initials = len(piece) <= 2 and piece.isupper()
        if not phrase and (is_initials or words.by.fullmatch(piece) or not _has_letters(piece)):
            continue
        if phrase and not any(_is_joint(end, words) for end in (phrase.split()[-1], piece)):
            break
        phrase = f"{phrase} {piece}".lstrip()
    return phrase if len(phrase) <= _LONGEST_BYLINE else ""


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def _is_joint(text: str, words: Words) -> bool:
    return text == "," or bool(words.conjunction.search(f" {text.removeprefix(', ')} "))


def _written(around: Surroundings, indexes: Iterable[int], lang: str | None) -> Found:
    words, blocks = words_for(lang), around.walk.blocks
    for index in indexes:
        text = blocks[index].text
        if len(text) > _LONGEST_BYLINE or index == around.headline.block:
            continue
        by = words.by.search(text)
        if by is None or not _opens_phrase(text[: by.start()]):
            continue
        # Away from the headline, a bare "by" may credit a quotation or a picture.
        is_plain = index in around.near or " " in by[0].strip()
        if not is_plain or words.other_person.search(text[: by.start()]):
            continue
        rest = text[by.end() :] or "".join(block.text for block in blocks[index + 1 : index + 2])
        is_sentence = rest[:1].islower() or len(rest) > _LONGEST_BYLINE
        names = [] if is_sentence else read_names(rest, lang, is_prose=True)
        # One word is a name only within a byline: "By Category" and "Author / This" are none.
        is_alone = not text[by.end() :] or text == by[0] + "".join(names[:1])
        is_name = names and (" " in names[0] or not names[0].isascii() or not is_alone)
        if is_name and around.is_own(index):
            yield index, names


def _opens_phrase(before: str) -> bool:
    """False of the "by" in a sentence."""
    end = before.rstrip(" ")[-2:]
    # Chinese, Japanese and Korean dates end in a letter.
    return end[:1].isdigit() or not (end[-1:].isalpha() or end.endswith(("(", ",")))


def _pictured(around: Surroundings, lang: str | None) -> Found:
    """A name near the headline that a portrait's alternative text repeats."""
    blocks = around.walk.blocks
    for image in around.walk.noted["img"][:_MOST_MARKS] if around.may_be_post else ():
        get = image.attributes.get
        alt = get("alt") or ""
        if " " not in alt or not _PORTRAIT.search(f"{get('class')} {get('src')}"):
            continue
        for index in around.near:
            text = blocks[index].text
            if " " in text and text in alt and index != around.headline.block:
                is_other = words_for(lang).other_person.search(blocks[index - 1].text)
                is_name = read_names(text, lang, is_prose=True) == [text]
                if is_name and not is_other and around.is_own(index):
                    yield index, [text]
