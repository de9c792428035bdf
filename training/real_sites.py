"""The real sites of the evaluation data: served, crawled once into a cache, and loaded."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

from sitemine.snapshot.choice import choose_crawl
from sitemine.snapshot.corpus import Corpus, load_corpus
from sitemine.store.database import Database

SHARED = Path(__file__).resolve().parents[2] / "shared"
MANIFEST = SHARED / "data" / "sites.json"
WEBSITE_DATA = SHARED / "data" / "websites"
PUT_ASIDE = (
    "climbingjordan csgo deboulonneurs devoradores gbadev ottawaeast pbj pyconjp smullin".split()
)
"""Nothing is fitted on these, so that their scores tell of sites that sitemine has not seen."""
WEBSITES = sorted({path.stem for path in WEBSITE_DATA.glob("*.json")}.difference(PUT_ASIDE))
CRAWLS = Path(os.environ.get("CRAWLS_CACHE") or Path.home() / ".cache" / "sitemine-crawls")
"""Empty it after a change to parsing."""
_SERVE_WEBSITE = """
import signal, sys
sys.path.insert(0, sys.argv[1])
from websites import served
with served(sys.argv[2]) as url:
    print(url, flush=True)
    signal.pause()
"""


def sites_tool(manifest: Path, *arguments: str) -> list[str]:
    return [
        sys.executable,
        str(SHARED / "tools" / "sites.py"),
        *arguments,
        "--manifest",
        str(manifest),
    ]


@contextmanager
def served(name: str, manifest: Path = MANIFEST) -> Iterator[str]:
    """Serve a site on loopback, without its declared hints if the name ends in `.bare`."""
    if name in (*WEBSITES, *PUT_ASIDE):
        tool = str(SHARED / "tools")
        command = [sys.executable, "-c", _SERVE_WEBSITE, tool, f"{WEBSITE_DATA / name}.tar.xz"]
    else:
        options = ["--port", "0", *(["--bare"] if name.endswith(".bare") else [])]
        command = sites_tool(manifest, "serve", name.removesuffix(".bare"), *options)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip() or sys.exit(f"Could not serve {name}.")
        finally:
            server.terminate()


@contextmanager
def served_folder(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


class _Quiet(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def list_directory(self, path: object) -> None:
        self.send_error(404)

    def log_message(self, format: str, *args: object) -> None:
        pass


def crawled(name: str, manifest: Path = MANIFEST) -> Path:
    """The site's database. Empty the cache after a change to parsing."""
    path = CRAWLS / f"{name}.db"
    if not path.exists():
        with served(name, manifest) as url:
            crawl(url, path)
    return path


def crawl(url: str, path: Path, *options: str) -> None:
    draft = path.with_suffix(f".{os.getpid()}")
    arguments = ["crawl", url, "--db", str(draft), "--concurrency", "16", *options]
    subprocess.run([sys.executable, "-m", "sitemine", *arguments], check=True)
    draft.rename(path)


def corpus(name: str, manifest: Path = MANIFEST) -> Corpus:
    return corpus_in(crawled(name, manifest))


def corpus_in(path: Path) -> Corpus:
    with Database(path) as database:
        return load_corpus(database, choose_crawl(database, None))


def true_parents(name: str, manifest: Path = MANIFEST) -> dict[str, str | None]:
    """The authors' parent of each scored page, by path."""
    if name in (*WEBSITES, *PUT_ASIDE):
        return dict(json.loads((WEBSITE_DATA / f"{name}.json").read_bytes())["truth"])
    path = CRAWLS / f"{name.removesuffix('.bare')}.truth"
    if not path.exists():
        CRAWLS.mkdir(parents=True, exist_ok=True)
        path.write_bytes(subprocess.check_output(sites_tool(manifest, "truth", path.stem)))
    parents: dict[str, str | None] = json.loads(path.read_bytes())
    return parents


def path_of(url: str) -> str:
    """A page's name in `true_parents`."""
    path = unquote(url.partition("?")[0].split("/", 3)[3])
    return f"{path}index.html" if path.endswith("/") or not path else path
