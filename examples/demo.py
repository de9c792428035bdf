"""Serve the sample site on loopback, and run sitemine on it."""

import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from sample_site import build


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def main() -> int:
    folder = Path("demo", "sample")
    # The port differs from run to run, and each would be another site in the database.
    shutil.rmtree(folder, ignore_errors=True)
    build(folder / "site")
    handler = partial(QuietHandler, directory=str(folder / "site"))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/"
        options = ["--db", str(folder / "sitemine.db"), "--out", str(folder)]
        status = subprocess.call([sys.executable, "-m", "sitemine", "run", url, *options])
        server.shutdown()
    return status


if __name__ == "__main__":
    sys.exit(main())
