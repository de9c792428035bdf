"""The shipped settings, deployed to a real Scrapyd."""

import json
import shutil
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.daemons import daemon, free_port, is_listening, until
from tests.support.kills import tangled_site
from tests.support.server import Gate
from tests.support.workspace import ROOT, Workspace

# If it were set, it would win over the settings in the egg.
NO_SETTINGS = {"SCRAPY_SETTINGS_MODULE": None, "PYTHONWARNINGS": "ignore"}


class Node:
    def __init__(self, port):
        self._url = f"http://127.0.0.1:{port}"

    def get(self, path, **form):
        data = urlencode(form, doseq=True).encode() if form else None
        with build_opener(ProxyHandler({})).open(self._url + path, data) as reply:
            return reply.read().decode()

    def schedule(self, **arguments):
        reply = self.get("/schedule.json", project="sitemine", spider="site", **arguments)
        return json.loads(reply)["jobid"]

    def log_of(self, job):
        def finished():
            jobs = json.loads(self.get("/listjobs.json"))["finished"]
            return [entry for entry in jobs if entry["id"] == job]

        return self.get(until(finished)[0]["log_url"])


@pytest.fixture
def node(postgres_work):
    port, folder = free_port(), postgres_work.folder
    for place in ("desk", "node"):
        shutil.copytree(ROOT / "deploy/scrapyd", folder / place)
    for name in ("desk/scrapy.cfg", "node/scrapyd.conf"):
        text = (folder / name).read_text().replace("6800", str(port))
        (folder / name).write_text(text.replace("max_proc_per_cpu = 1", "max_proc = 2"))
    # The node must get these from the egg.
    for name in ("scrapy.cfg", "worker_settings.py"):
        (folder / "node" / name).unlink()
    with daemon(Workspace(folder / "node", postgres_work.db), "scrapyd", env=NO_SETTINGS):
        until(lambda: is_listening(port))
        done = Workspace(folder / "desk").run("scrapyd-deploy", "-a", env=NO_SETTINGS)
        assert '"spiders": 2' in done.stdout, done.stdout
        yield Node(port)


def test_two_jobs_share_a_crawl_and_their_logs_tell_the_outcome(postgres_work, serve, node):
    routes = tangled_site(200)
    server = serve(routes)
    alone = Workspace(postgres_work.folder)
    alone.scrapy(server.url)

    server.routes = {}
    gate = Gate(server, routes, workers=2, seconds=0.05)
    jobs = [node.schedule(url=server.url, setting=f"USER_AGENT=w{n}") for n in range(2)]
    for job in jobs:
        assert f"Crawled {server.url}/: 202 pages" in node.log_of(job)
    assert postgres_work.snapshot() == alone.snapshot()
    assert postgres_work.column("SELECT state FROM crawls") == ["finished"]
    assert min(map(len, gate.by_worker.values())) > 10

    wrong = node.schedule(url=server.url, max_pages="many")
    assert "ERROR: max_pages must be a whole number" in node.log_of(wrong)
