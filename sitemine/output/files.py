"""Write a result to a file."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path

from sitemine.disk import create_like
from sitemine.errors import SitemineError

_OUR_MARK = b'<meta name="generator" content="sitemine">'
_OPENING_BYTES = 4096


def write_file(path: Path, content: str | Iterable[str | bytes]) -> None:
    """Replace the file in one step, so that a reader or a failure never finds half of it."""
    try:
        if path.exists() and not path.is_file():
            _write(path, content)
            return
        _refuse_database(path)
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{secrets.token_hex(6)}.part")
        try:
            if target.exists():
                create_like(draft, target)
            _write(draft, content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SitemineError(f"Cannot write {path}: {error.strerror}. Name another file.") from None


def _write(path: Path, content: str | Iterable[str | bytes]) -> None:
    with path.open("wb") as file:
        for piece in [content] if isinstance(content, str) else content:
            file.write(piece.encode() if isinstance(piece, str) else piece)


def check_folder(path: Path) -> None:
    """Fail before long work, not after it."""
    nearest = next(part for part in (path, *path.absolute().parents) if os.path.lexists(part))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise SitemineError(f"Cannot write in {path}. Name another folder.")


def check_report_folder(folder: Path) -> None:
    """As `check_folder`, for one whose index.html is to be replaced by a report."""
    check_folder(folder)
    index = folder / "index.html"
    try:
        with index.open("rb") as file:
            opening = file.read(_OPENING_BYTES)
    except FileNotFoundError:
        return
    except OSError as error:
        raise SitemineError(
            f"Cannot read {index}: {error.strerror}. Name another folder."
        ) from None
    if opening and _OUR_MARK not in opening:
        raise SitemineError(
            f"{index} was not written by sitemine, and would be lost. Name another folder for the "
            "report, or move that file."
        )


def _refuse_database(path: Path) -> None:
    if path.exists():
        with path.open("rb") as file:
            if file.read(16) == b"SQLite format 3\0":
                raise SitemineError(f"{path} is a database, and would be lost. Name another file.")
