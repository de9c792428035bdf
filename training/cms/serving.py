"""Run a CMS on loopback."""

import json
import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from training.real_sites import SHARED


class Served(NamedTuple):
    url: str
    parents: dict[str, str | None]
    """By name. None stands for the home page."""


@contextmanager
def built_by_script(name: str, *variant: str) -> Iterator[tuple[Served, Path]]:
    """A site that a script of the evaluation data builds, and its folder."""
    script, port = SHARED / "tools" / "cms" / f"{name}.sh", str(_free_port())
    with TemporaryDirectory(ignore_cleanup_errors=True) as parent:
        folder = Path(parent, "site")
        env = os.environ | {"DIR": str(folder)}
        try:
            command = ["bash", str(script), port, *variant]
            subprocess.run(command, env=env, check=True, stdout=subprocess.DEVNULL)
            nodes = json.loads((folder / "truth.json").read_bytes())["nodes"]
            names = {node["url"]: node["title"].removeprefix("Category:") for node in nodes}
            parents = {names[node["url"]]: names.get(node["parent"]) for node in nodes}
            yield Served(f"http://127.0.0.1:{port}/", parents), folder
        finally:
            subprocess.run(["bash", str(script), port, "stop"], env=env, check=True)


@contextmanager
def php_server(folder: Path) -> Iterator[str]:
    port = _free_port()
    command = ["php", "-d", "opcache.enable_cli=1", "-S", f"127.0.0.1:{port}", "-t", str(folder)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and not _is_open(port):
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/"
        finally:
            server.terminate()


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def _is_open(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
