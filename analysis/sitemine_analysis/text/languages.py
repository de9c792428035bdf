"""Stop words and stems for each language."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import Stemmer
import stopwordsiso

from sitemine_analysis.text.detection import primary
from sitemine_analysis.text.particles import without_particle
from sitemine_analysis.text.spelling import compiled, fold, tidy
from sitemine_analysis.text.words import is_unspaced

# The library's English list has 1,300 words, "computer" and "research" among them.
_ENGLISH = frozenset(
    """
    a about above across actually after again against all almost along already also although
    always am among an and another any anyone anything are aren't around as at away back be
    became because become becomes been before behind being below beside besides between beyond
    both but by came can can't cannot come comes could couldn't did didn't do does doesn't doing
    don't done down due during each eg either else enough especially etc even ever every
    everyone everything except far few first following follows for from further get gets getting
    give given gives go goes going gone got had hadn't has hasn't have haven't having he he'd
    he'll he's hence her here here's hers herself him himself his how however i i'd i'll i'm
    i've ie if in indeed inside instead into is isn't it it'll it's its itself just last least
    less let let's like likely made make makes making many may maybe me might more most mostly
    mr mrs ms much must my myself need needed needs neither never new next no none nor not
    nothing now of off often on once one ones only onto or other others otherwise our ours
    ourselves out over own per perhaps please quite rather really said same say says see seem
    seems seen several shall she she'd she'll she's should shouldn't simply since so some
    someone something sometimes soon still such take taken takes than that that's the their
    theirs them themselves then there there's therefore these they they'd they'll they're
    they've thing things this those though three through throughout thus to together told too
    toward towards two under unless until up upon us use used uses using usually various very
    via vs want was wasn't way ways we we'd we'll we're we've well went were weren't what what's
    whatever when whenever where whereas whether which while who who's whom whose why will with
    within without won't would wouldn't yes yet you you'd you'll you're you've your yours
    yourself www http https com org html
    """.split()
)
_ALIASES = {"nb": "no", "nn": "no"}
_GUESSED = tuple("en de fr es it pt nl sv da pl ru fi tr hu id".split())
_WORDS_TO_GUESS_FROM = 600
_FEWEST_OF_SECOND_LANGUAGE = 8
_SHARE_OF_SECOND_LANGUAGE = 0.08


class Language:
    def __init__(self, code: str, second: str) -> None:
        """`second` is the other language of a bilingual page, whose stop words count too."""
        self.code, self.second = code, second
        self.key = f"{code} {second}"
        self.stop_words = _stop_words(code) | _stop_words(second) if second else _stop_words(code)
        try:
            self._stemmer = Stemmer.Stemmer(code, 0)
        except KeyError:
            self._stemmer = None

    def __reduce__(self) -> tuple[object, ...]:
        """A stemmer cannot be pickled."""
        return _language, (self.code, self.second)

    def term(self, word: str) -> str | None:
        """What all forms of a lower-case word share; None if it says nothing about a topic."""
        if self.code in ("fr", "it", "ca") and "'" in word:
            word = word.rpartition("'")[2]
        elif self.code in ("tr", "az"):
            word = word.partition("'")[0]
        if not word.isascii():
            word = self._for_stemming(word)
        if word in self.stop_words or not 2 <= len(word) <= 40:
            return None
        if sum(map(_is_no_letter, word)) * 2 > len(word) or (word[0].isdigit() and len(word) > 2):
            return None
        # Pages in every language quote English.
        if self.code != "en" and word in ("the", "and", "of", "to", "is", "for", "with", "http"):
            return None
        return fold(self._stemmer.stemWord(word) if self._stemmer else word)

    def _for_stemming(self, word: str) -> str:
        if _is_latin(word):
            # The other stemmers know an ending by its accents.
            return fold(word) if self.code == "en" else tidy(word)
        word = fold(word)
        # What is left may seem to have a particle too, and must end as it does on its own.
        while (
            word not in self.stop_words and (host := without_particle(word, if_likely=True)) != word
        ):
            word = host
        return word


def _is_latin(word: str) -> bool:
    return word.isascii() or compiled(r"\p{sc=Latin}").search(word) is not None


def _is_no_letter(character: str) -> bool:
    """Unlike `not isalpha`, it takes a vowel sign for a letter."""
    return character.isdigit() or character in "_'"


def language_of(tag: str, words: Sequence[str]) -> Language:
    """The language with that tag, and the stop words of any other that many of the words are."""
    code = primary(tag)
    code = _ALIASES.get(code, code) or "en"
    sample = Counter(word.lower() for word in words[:: len(words) // _WORDS_TO_GUESS_FROM + 1])
    if not tag and 2 * sum(map(is_unspaced, sample)) > len(sample):
        return _language("zh", "")
    others = {word for word in sample.keys() - _stop_words(code) if len(word) > 1}
    second = max(_GUESSED, key=lambda other: len(others & _stop_words(other)))
    found = others & _stop_words(second)
    is_mixed = len(found) >= _FEWEST_OF_SECOND_LANGUAGE and (
        sum(map(sample.__getitem__, found)) >= _SHARE_OF_SECOND_LANGUAGE * sample.total()
    )
    return _language(code, second if is_mixed else "")


@cache
def _language(code: str, second: str) -> Language:
    return Language(code, second)


@cache
def _stop_words(code: str) -> frozenset[str]:
    if code == "en" or not stopwordsiso.has_lang(code):
        return _ENGLISH
    own = frozenset(word.lower() for word in stopwordsiso.stopwords(code))
    own |= {fold(word) for word in own if not _is_latin(word)}
    return own | _ENGLISH if code in ("zh", "ja", "ko", "th") else own
