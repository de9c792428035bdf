"""Programs that serve on loopback for the length of a test."""

import socket
import subprocess
import time
from contextlib import contextmanager


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {condition}"
        time.sleep(0.1)
    return result


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def daemon(work, program, *arguments, env=None):
    # Their own warnings are not ours to mend.
    env = {"PYTHONWARNINGS": "ignore"} | (env or {})
    with (
        (work.folder / f"{program}.log").open("a") as log,
        work.start(program, *arguments, env=env, stdout=log, stderr=subprocess.STDOUT) as process,
    ):
        try:
            yield process
        finally:
            process.kill()
