"""Read a TOML file as people save it, and name its mistakes."""

import tomllib
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from sitemine.errors import UsageError
from sitemine.user_files.files import read_text

_CURLY_QUOTES = str.maketrans("“”„\xa0", '""" ')


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        problem = error
    try:
        # Word processors curl quotes and harden spaces.
        return tomllib.loads(text.translate(_CURLY_QUOTES))
    except (tomllib.TOMLDecodeError, RecursionError):
        hint = " Put a Windows path in 'single quotes'." if "\\" in text else ""
        raise UsageError(f"{path} is not valid TOML: {problem}.{hint}") from None


def check_keys(table: Mapping[str, object], valid: Collection[str], where: str) -> None:
    for key in table:
        if key not in valid:
            nearest = get_close_matches(key.lower(), list(valid), n=1, cutoff=0)[0]
            raise UsageError(f"{where} has the unknown key {key!r}. Did you mean {nearest!r}?")
