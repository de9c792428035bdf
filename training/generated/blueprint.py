"""A site before it is built: its sources, its generator and its intended hierarchy."""

import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

THEMES = Path(__file__).resolve().parent / "themes"
# Generators stamp pages with the time and loop over sets; either would make builds differ.
_REPEATABLE = {"SOURCE_DATE_EPOCH": "1700000000", "PYTHONHASHSEED": "0", "TZ": "UTC"}


def path_of(url: str) -> str:
    """The file behind a root-relative URL."""
    return (f"{url}index.html" if url.endswith("/") else url).removeprefix("/")


@dataclass(slots=True, kw_only=True)
class Blueprint:
    command: tuple[str, ...]  # The output folder is appended.
    files: dict[str, str] = field(default_factory=dict)
    parents: dict[str, str | None] = field(default_factory=lambda: {"index.html": None})
    headings: dict[str, list[str]] = field(default_factory=dict)

    def place(self, url: str, *, under: str) -> None:
        if path_of(url) in self.parents:
            raise ValueError(f"Two pages claim {url}; rename one of them.")
        self.parents[path_of(url)] = path_of(under)

    def generate(self, folder: Path) -> None:
        # MkDocs would wipe the folder, and the others would leave stale pages in it.
        if folder.exists() and any(folder.iterdir()):
            raise FileExistsError(f"{folder} is not empty; choose a new folder.")
        with TemporaryDirectory() as sources:
            for name, text in self.files.items():
                path = Path(sources, name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8")
            run = subprocess.run(
                [*self.command, str(folder.resolve())],
                cwd=sources,
                env=os.environ | _REPEATABLE,
                capture_output=True,
                text=True,
                timeout=300,
            )
        if run.returncode:
            raise RuntimeError(f"{' '.join(self.command)} failed:\n{run.stdout}{run.stderr}")
