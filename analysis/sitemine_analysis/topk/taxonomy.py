"""Is-a evidence: pairs of a concept and an instance of it.

Concepts are kept as the stem of their head word, and instances in lower case without articles.
The patterns are from Hearst, "Automatic acquisition of hyponyms from large text corpora" (1992).
"""

import re
from collections.abc import Collection, Iterator, Sequence

from sitemine_analysis.text.languages import language_of
from sitemine_analysis.topk import lexicon
from sitemine_analysis.topk.phrases import is_plural

_IRREGULAR = {
    "people": "person",
    "men": "man",
    "women": "woman",
    "children": "child",
    "mice": "mouse",
}
_FORWARD = re.compile(
    r"\b(?:such (\w+) as|(\w+),? \(?(?:such as|including|especially|like)) (?=((?:[^.;:!?()\n]|"
    r"\.(?=\w)){2,300}))"
)
_BACKWARD = re.compile(r",? (?:and|or) other (?:[\w-]+ )??(\w+s|people)\b")
_CUES = ("such ", "including ", "especially ", "like ")
_SEPARATOR = re.compile(r",\s*(?:and |or )?| and | or ")
_QUALIFIER = re.compile(r"\s*(?:[(:,|]|\s[-–—]\s).*")
_ENDS_A_NAME = (
    (lexicon.PREPOSITIONS - {"of"})
    | (lexicon.CLAUSE_OPENERS - {"the", "a", "an"})
    | lexicon.AUXILIARIES
)
_LONGEST_NAME = 4


def concept_key(concept: str) -> str:
    head = (concept.lower().replace("_", " ").split() or [""])[-1]
    head = _IRREGULAR.get(head, head)
    return language_of("en", []).term(head) or head


def instance_key(name: str) -> str:
    text = _QUALIFIER.sub("", name.replace("_", " ").replace("’", "'").casefold()).strip(" .\"'“”‘")
    text = re.sub(r"^(?:the|an?) ", "", " ".join(text.split()))
    return text[:-1] if is_plural(text.rpartition(" ")[2] or "-") else text


def instance_share(names: Sequence[str], instances: Collection[str]) -> float:
    return sum(instance_key(name) in instances for name in names) / len(names) if instances else 0.0


def pairs_in_text(text: str) -> Iterator[tuple[str, str]]:
    """From "X such as Y", "X including Y" and "Y and other X"."""
    # No pattern crosses a line, and few lines have a cue.
    for line in text.split("\n"):
        if any(map(line.__contains__, _CUES)):
            yield from _pairs_after_concept(line)
        if " other " in line:
            yield from _pairs_before_concept(line)


def _pairs_after_concept(text: str) -> Iterator[tuple[str, str]]:
    for match in _FORWARD.finditer(text):
        if is_plural(concept := match[1] or match[2]):
            for part in _SEPARATOR.split(match[3]):
                words = part.split()
                name = _leading_name(words)
                if name and name[0] != "other":
                    yield concept_key(concept), instance_key(" ".join(name))
                if len(name) < len(words):
                    break


def _pairs_before_concept(text: str) -> Iterator[tuple[str, str]]:
    for match in _BACKWARD.finditer(text):
        clause = re.split(r"[.;:!?()\n]\s", text[max(0, match.start() - 200) : match.start()])[-1]
        for part in reversed(clause.split(", ") if is_plural(match[1]) else []):
            words = part.split()
            name = _leading_name(words[::-1])[::-1]
            if name:
                yield concept_key(match[1]), instance_key(" ".join(name))
            if len(name) < len(words):
                break


def _leading_name(words: list[str]) -> list[str]:
    """The words up to where the sentence goes on."""
    name: list[str] = []
    for word in words:
        proper = [part for part in name if part.lower() not in ("the", "a", "an", "of")]
        drops_capital = (
            proper and proper[0][0].isupper() and word[0].islower() and word not in ("of", "the")
        )
        if word.lower() in _ENDS_A_NAME or drops_capital:
            break
        name.append(word)
    return name if len(name) <= _LONGEST_NAME else []
