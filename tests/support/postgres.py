"""A PostgreSQL server of the tests' own, on loopback."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg

from tests.support import needs
from tests.support.daemons import free_port


@contextmanager
def postgres_server():
    """Gives a function that makes an empty database and returns its URL.

    Inside its `stopped()`, the server is down.
    """
    # Debian keeps the server's programs off PATH.
    control = needs.program("pg_ctl", *map(str, Path("/usr/lib/postgresql").glob("*/bin/pg_ctl")))
    owner = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if owner:
            shutil.chown(folder, owner)

        def pg_ctl(*arguments):
            command = [control, "-D", f"{folder}/data", "-s", *arguments]
            subprocess.run(command, user=owner, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        port = free_port()
        address = f"postgresql://tester@127.0.0.1:{port}"
        names = (f"crawls{number}" for number in count())

        def new_database():
            with psycopg.connect(f"{address}/postgres", autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE {(name := next(names))}")
            return f"{address}/{name}"

        pg_ctl("init", "-o", "-U tester -A trust -E UTF8 --no-locale --no-sync")
        start = ("start", "-l", f"{folder}/log", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -F")
        pg_ctl(*start)

        @contextmanager
        def stopped():
            pg_ctl("stop", "-m", "fast")
            try:
                yield
            finally:
                pg_ctl(*start)

        new_database.stopped = stopped
        try:
            yield new_database
        finally:
            pg_ctl("stop", "-m", "immediate")
