"""A real WordPress or MediaWiki on loopback, built by the scripts in ../shared."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tests.support import needs
from tests.support.daemons import free_port
from tests.support.workspace import environment


class Cms(NamedTuple):
    url: str
    folder: Path

    def urls_of(self, kind):
        nodes = json.loads((self.folder / "truth.json").read_text())["nodes"]
        return {node["url"] for node in nodes if node["kind"] == kind}

    @property
    def log(self):
        return (self.folder / "access.log").read_text()


def require(name):
    needs.program("php")
    if not Path("/usr/share", name).is_dir():
        needs.missing(f"needs Debian's package {name}")


@contextmanager
def running(name):
    script = needs.shared_data() / "tools" / "cms" / f"{name}.sh"
    require(name)
    port = str(free_port())
    # Not pytest's folder, whose path is too long for the database's socket.
    with TemporaryDirectory(ignore_cleanup_errors=True) as parent:
        folder = Path(parent, "site")
        options = {"env": environment(DIR=str(folder)), "check": True, "timeout": 300}
        try:
            subprocess.run(["bash", script, port], stdout=subprocess.DEVNULL, **options)
            yield Cms(f"http://127.0.0.1:{port}/", folder)
        finally:
            subprocess.run(["bash", script, port, "stop"], **options)
