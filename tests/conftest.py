import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support import handbook, needs
from tests.support.postgres import postgres_server
from tests.support.server import Server
from tests.support.workspace import Workspace

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# The model would slow every test that makes a report. Those of meaning ask for it.
os.environ["SITEMINE_MODEL"] = "none"

# They run only in CI, or when they are named. The longest come first, so that no core ends idle.
SLOW = """
    quality/test_other_sites.py quality/test_wordpress.py quality/ live/ cluster/ extending/
    providers/test_top.py
    spiders/test_traps.py spiders/test_workers.py spiders/test_render.py spiders/test_survival.py
    spiders/test_servers.py test_contributing.py test_packaging.py cli/test_all_sites.py
    cli/test_stopping.py watch/test_morning.py cli/test_extent.py release/test_upgrade.py
    """.split()


def pytest_collection_modifyitems(config, items):
    def rank(item):
        path = item.nodeid.removeprefix("tests/")
        return next((at for at, slow in enumerate(SLOW) if path.startswith(slow)), len(SLOW))

    items.sort(key=rank)
    if _is_quick_run(config):
        items[:] = [item for item in items if rank(item) == len(SLOW)]


def pytest_terminal_summary(terminalreporter, config):
    if _is_quick_run(config):
        terminalreporter.write_line("The slow tests were left out. `make test CI=true` runs all.")


def _is_quick_run(config):
    return not os.environ.get("CI") and config.args == ["tests"]


def pytest_xdist_auto_num_workers():
    """Many tests wait for a server, so one more than the cores keeps them busy."""
    return min(8, os.cpu_count() + 1)


@pytest.fixture
def work(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture(scope="session")
def new_postgres():
    with postgres_server() as new_database:
        yield new_database


@pytest.fixture
def postgres_work(tmp_path, new_postgres):
    return Workspace(tmp_path, new_postgres())


@pytest.fixture(params=["sqlite", "postgres"])
def either(request):
    """A workspace on each kind of database."""
    return request.getfixturevalue("work" if request.param == "sqlite" else "postgres_work")


@pytest.fixture
def serve():
    """Start a loopback server with the given routes."""
    servers = []

    def start(routes=None, **options):
        servers.append(Server(routes, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture(scope="session")
def sample_site():
    return handbook.pages()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = needs.program("chromium", "chromium-browser", "google-chrome")
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=offline)
