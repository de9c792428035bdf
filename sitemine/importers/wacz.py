"""WACZ: a zip file of WARC files, or of other WACZ files."""

from collections.abc import Iterator, Sequence
from functools import partial
from io import BufferedIOBase, BufferedReader
from pathlib import Path, PurePosixPath
from typing import IO, cast
from zipfile import BadZipFile, ZipFile, ZipInfo

from sitemine.errors import SitemineError
from sitemine.importers.importer import Importer, Record
from sitemine.importers.warc import ReadWarc, read_warcs
from sitemine.user_files.files import opened, without_gzip

# The second is that of an empty zip file.
_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_WARC_ENDINGS = (".warc", ".warc.gz")


def _scan(paths: Sequence[Path], read: ReadWarc) -> Iterator[Record]:
    for path in paths:
        with opened(path) as file:
            yield from _scan_zip(str(path), file, read, (*_WARC_ENDINGS, ".wacz"))


def _scan_zip(
    name: str, file: BufferedIOBase, read: ReadWarc, endings: tuple[str, ...]
) -> Iterator[Record]:
    try:
        with ZipFile(cast(IO[bytes], file)) as package:
            members = [member for member in package.infolist() if _is_archive(member, endings)]
            if not members:
                raise SitemineError(_advice(name, package.namelist()))
            for member in members:
                inner_name = f"{member.filename} in {name}"
                with _open_member(package, member, name) as inner:
                    if member.filename.lower().endswith(_WARC_ENDINGS):
                        yield from read(inner_name, without_gzip(inner))
                    else:
                        yield from _scan_zip(inner_name, inner, read, _WARC_ENDINGS)
    except BadZipFile:
        raise SitemineError(f"{name} is cut short or damaged. Get a whole copy.") from None


def _is_archive(member: ZipInfo, endings: tuple[str, ...]) -> bool:
    # macOS adds a hidden twin of each file to the zip files that it makes.
    name = PurePosixPath(member.filename).name.lower()
    return name.endswith(endings) and not name.startswith(".") and not member.is_dir()


def _open_member(package: ZipFile, member: ZipInfo, name: str) -> BufferedReader:
    try:
        return cast(BufferedReader, package.open(member))
    except RuntimeError:
        raise SitemineError(
            f"{name} has a password, or a rare kind of compression. "
            "Unzip it, and import the files in it."
        ) from None


def _advice(name: str, members: Sequence[str]) -> str:
    if "xl/workbook.xml" in members:
        return f"{name} is a workbook. To crawl the URLs in it, use: sitemine crawl --urls {name}"
    return (
        f"{name} is a zip file with no WARC file in it. "
        "If it holds HTML or JSON Lines, unzip it, and import the folder or the files."
    )


IMPORTER = Importer(
    label="WACZ",
    recognises=lambda sample: sample.data.startswith(_SIGNATURES),
    read=lambda paths, base, *, warn, largest: read_warcs(
        partial(_scan, paths), warn=warn, largest=largest
    ),
    reads_together=True,
)
