"""Write the corpus as a folder with a Markdown file for each page."""

import json
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path, PurePosixPath

from sitemine.errors import SitemineError
from sitemine.features.export.file_names import file_names, same_file_key
from sitemine.features.export.forms import ExportedCorpus, ExportedPage
from sitemine.output.escaping import json_line
from sitemine.output.files import write_file

# YAML refuses the last two. The others are markup to a reader that knows no front matter.
_UNSAFE_IN_VALUE = re.compile(r"<|(?<=\])\(|[\ufffe\uffff]")
_WRITTEN = re.compile(rb'---\nurl: (?P<url>".*")\n(?:\w+: .*\n)*?(?P<sum>checksum: .*\n)---\n')


def write_folder(corpus: ExportedCorpus, folder: Path) -> int:
    """Returns how many files it wrote. It replaces only its own earlier file of the same page."""
    taken: set[str] = set()
    for page in corpus.pages:
        names = file_names(page.url, with_host=corpus.has_many_sites)
        name = next(
            name
            for name in (_past_obstacles(folder, name) for name in names)
            if same_file_key(name) not in taken and _is_free(folder / name, page.url)
        )
        taken.add(same_file_key(name))
        body = page.markdown(under_title=False)
        head, rest = f"---\n{_front_matter(page)}", f"---\n\n{body}\n"
        write_file(folder / name, f"{head}{_checksum_line(f'{head}{rest}'.encode())}{rest}")
    return len(taken)


def remove_gone(folder: Path, is_gone: Callable[[str], bool]) -> int:
    """Delete the files of pages that have gone, if they are still as `write_folder` left them."""
    paths = (Path(own, name) for own, _, names in os.walk(folder) for name in names)
    removed = 0
    for path in paths:
        # A file that cannot be read, or is not ours, stays.
        with suppress(OSError, ValueError):
            if path.suffix == ".md" and not path.is_symlink() and path.is_file():
                content = path.read_bytes()
                if (found := _WRITTEN.match(content)) and is_gone(json.loads(found["url"])):
                    rest = content[: found.start("sum")] + content[found.end("sum") :]
                    if _checksum_line(rest).encode() == found["sum"]:
                        path.unlink()
                        removed += 1
    return removed


def _checksum_line(content: bytes) -> str:
    return f'checksum: "{blake2b(content, digest_size=8).hexdigest()}"\n'


def _front_matter(page: ExportedPage) -> str:
    fields = {
        "url": page.url,
        "title": page.title,
        "role": page.role,
        "description": page.description,
        "author": page.author,
        "published_at": page.published_at,
        "modified_at": page.modified_at,
        "keywords": page.keywords,
        "lang": page.lang,
        "language": page.language,
        "entities": page.entities,
        "robots": page.robots,
        "extracted": {name: values for name, values in page.extracted.items() if values},
    }
    return _yaml(fields)


def _yaml(fields: Mapping[str, object]) -> str:
    """JSON on one line is YAML too, and no value can break out of it."""
    lines = "".join(f"{name}: {json_line(value)}\n" for name, value in fields.items() if value)
    return _UNSAFE_IN_VALUE.sub(lambda match: f"\\u{ord(match[0]):04x}", lines)


def _past_obstacles(folder: Path, name: PurePosixPath) -> PurePosixPath:
    """A file may have the name of a folder on the way, and a symbolic link may lead outside."""
    way = PurePosixPath()
    for part in name.parent.parts:
        while os.path.lexists(path := folder / way / part) and (
            path.is_symlink() or not path.is_dir()
        ):
            part += "_"
        way /= part
    return way / name.name


def _is_free(path: Path, url: str) -> bool:
    if not os.path.lexists(path):
        return True
    if path.is_symlink() or not path.is_file():
        return False
    opening = f"---\n{_yaml({'url': url})}".encode()
    try:
        with path.open("rb") as file:
            return file.read(len(opening)) == opening
    except OSError as error:
        raise SitemineError(f"Cannot read {path}: {error.strerror}. Name another folder.") from None
