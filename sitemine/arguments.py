"""Check the arguments of a command or a method."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from sitemine.errors import SitemineError, UsageError
from sitemine.listed import listed
from sitemine_analysis.text.fields import Field


def read_fields(
    fields: str | Iterable[str] | None, default: Iterable[Field] = Field
) -> tuple[Field, ...]:
    if fields is None:
        return tuple(default)
    names = listed([fields]) if isinstance(fields, str) else list(fields)
    if not names or not set(names) <= set(Field):
        raise UsageError(f"The fields are {', '.join(Field)}, not {fields!r}.")
    return tuple(field for field in Field if field in names)


@contextmanager
def checked_arguments(kind: type[SitemineError] = UsageError) -> Iterator[None]:
    """Turn a `ValueError` from the analysis package into an error message for the user."""
    try:
        yield
    except ValueError as error:
        word, space, rest = str(error).partition(" ")
        # The name of an argument or a URL keeps its case.
        opening = word.capitalize() if word.isalpha() and len(word) > 1 else word
        raise kind(f"{opening}{space}{rest}.") from error
