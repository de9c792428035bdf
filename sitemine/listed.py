"""Several names in one option."""

from collections.abc import Iterable


def listed(values: Iterable[str]) -> list[str]:
    """The names in lower case. An option may be repeated, or have commas or spaces."""
    return [name for value in values for name in value.replace(",", " ").lower().split()]
