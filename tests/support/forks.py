"""Start the real programs by forking a process that has imported their libraries already.

Importing takes most of a small crawl's time, and the tests run well over a thousand of them.
"""

import gc
import json
import os
import signal
import socket
import subprocess
import sys
import threading
from importlib import import_module, reload
from pathlib import Path
from tempfile import TemporaryFile

ENTRY_POINTS = {"sitemine": ("sitemine.cli", "main"), "scrapy": ("scrapy.cmdline", "execute")}
_PRELOADED = """
    aiohttp.web jinja2 networkx psycopg pydantic.types rich.console scipy.sparse.csgraph
    scrapy.cmdline scrapy.core.downloader.contextfactory scrapy.crawler sqlalchemy.dialects.sqlite
    sqlalchemy.dialects.postgresql tldextract
    sitemine.api sitemine.cli sitemine.spiders.process sitemine.report.run
    sitemine.spiders.site sitemine_analysis.clusters.build sitemine_analysis.roles.model
    sitemine_analysis.sitemap.build sitemine_analysis.dig.similarity sitemine.meaning.stored
    sitemine.features.lists.stored sitemine.features.audit.link_check sitemine.report.command
    sitemine.features.importing.run sitemine.store.migrations.versions.format_3
    alembic.command babel.dates form2request icu4py.breakers openpyxl psutil queuelib uvloop
    scrapy.core.engine scrapy.core.scheduler scrapy.pqueues scrapy.squeues
    """.split()
_LONGEST_MESSAGE = 2**17


class Forks:
    """It runs one program at a time."""

    def __init__(self, environment):
        self.lock = threading.Lock()
        self._environment = environment
        self._socket = None

    def run(self, command, folder, environment, timeout):
        """The exit status, and what was printed to stdout and to stderr."""
        self._socket = self._socket or self._start()
        self._socket.settimeout(timeout)
        with TemporaryFile("w+") as out, TemporaryFile("w+") as err:
            request = json.dumps([command, str(folder), environment]).encode()
            socket.send_fds(self._socket, [request], [out.fileno(), err.fileno()])
            pid = int(self._socket.recv(32))
            try:
                status = int(self._socket.recv(32))
            except BaseException:
                os.kill(pid, signal.SIGKILL)
                self._socket.recv(32)
                raise
            out.seek(0)
            err.seek(0)
            return status, out.read(), err.read()

    def _start(self):
        """The server ends when this process does, since its socket then closes."""
        ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            self._server = subprocess.Popen(
                [sys.executable, "-P", Path(__file__)],
                stdin=theirs,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=self._environment,
            )
        return ours


def _serve():
    """Returns only in a forked process, with the command that it is to run."""
    for name in _PRELOADED:
        import_module(name)
    gc.freeze()
    with socket.socket(fileno=os.dup(0)) as requests:
        while True:
            request, files, *_ = socket.recv_fds(requests, _LONGEST_MESSAGE, 2)
            if not request:
                sys.exit()
            if not (pid := os.fork()):
                break
            for file in files:
                os.close(file)
            requests.send(b"%d" % pid)
            requests.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    for number, file in enumerate((os.open(os.devnull, os.O_RDONLY), *files)):
        os.dup2(file, number)
        os.close(file)
    command, folder, environment = json.loads(request)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    # It reads the environment when it is imported.
    reload(import_module("sitemine.settings"))
    return command


if __name__ == "__main__":
    sys.argv = _serve()
    module, function = ENTRY_POINTS[Path(sys.argv[0]).name]
    sys.exit(getattr(import_module(module), function)())
