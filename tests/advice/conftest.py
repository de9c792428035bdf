import pytest

from tests.support.workspace import ROOT, Workspace


@pytest.fixture(scope="session")
def advice_sites(tmp_path_factory):
    folder = tmp_path_factory.mktemp("advice")
    Workspace(folder).run("python", ROOT / "examples" / "advice_sites.py", folder)
    return folder


@pytest.fixture
def blog(either, advice_sites):
    """The sample blog of the manual's page on advice."""
    either.sitemine("import", advice_sites / "ours", "--base-url", "http://127.0.0.1:8000/")
    either.write("Pages.csv", (advice_sites / "Pages.csv").read_bytes())
    return either
