"""Articles, prepositions and postpositions that are written as part of a word.

`particle_lists` has a file for each language. A list is chosen by the look of the word and not by
the page's language, since a query declares none.
"""

import tomllib
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files
from unicodedata import normalize

from sitemine_analysis.text.spelling import compiled, fold


class Certainty(StrEnum):
    """That a word which begins or ends with these letters has the particle."""

    SURE = "sure"
    LIKELY = "likely"
    POSSIBLE = "possible"


@dataclass(frozen=True, slots=True, kw_only=True)
class Particles:
    host: str
    """A pattern for the words that take them, folded and in NFD."""
    prefixes: tuple[str, ...]
    suffixes: tuple[str, ...]
    certainty: Certainty
    shortest: int
    """The fewest letters that taking one off may leave."""

    def attach_to(self, word: str) -> bool:
        return compiled(self.host).search(normalize("NFD", word)) is not None


@cache
def all_particles() -> tuple[Particles, ...]:
    paths = sorted(files(__package__).joinpath("particle_lists").iterdir(), key=str)
    return tuple(
        Particles(
            host=group["host"],
            prefixes=tuple(fold(group.get("prefixes", "")).split()),
            suffixes=tuple(fold(group.get("suffixes", "")).split()),
            certainty=Certainty(group["certainty"]),
            shortest=group.get("shortest", 2),
        )
        for path in paths
        for group in tomllib.loads(path.read_text(encoding="utf-8"))["particles"]
    )


def without_particle(word: str, *, if_likely: bool = False) -> str:
    """A folded word less its longest particle, if it is sure to have one."""
    trusted = (Certainty.SURE, Certainty.LIKELY) if if_likely else (Certainty.SURE,)
    hosts = (
        host
        for group in all_particles()
        if group.certainty in trusted
        and (word.startswith(group.prefixes) or word.endswith(group.suffixes))
        for host in (
            *map(word.removeprefix, group.prefixes),
            *map(word.removesuffix, group.suffixes),
        )
        if len(host) >= group.shortest and group.attach_to(host)
    )
    return min((word, *hosts), key=len)


def with_particles(word: str) -> set[str]:
    """A search word, and the search words that it makes with each particle."""
    forms = {word}
    for group in all_particles():
        if group.attach_to(word):
            forms.update(prefix + word for prefix in group.prefixes)
            forms.update(word + suffix for suffix in group.suffixes)
    # An apostrophe parts search words, so those particles are off already.
    return {form for form in forms if "'" not in form}
