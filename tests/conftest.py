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
