import pytest

from sitemine.meaning.files import DEFAULT_MODEL, folder_of
from tests.support import needs


@pytest.fixture(autouse=True)
def default_model(monkeypatch):
    """These tests use the real model, which is downloaded once."""
    monkeypatch.delenv("SITEMINE_MODEL")
    return folder_of(DEFAULT_MODEL) or needs.missing(f"{DEFAULT_MODEL} cannot be downloaded")
