"""A reader that stops early, as `head` does."""

import os

import pytest

from tests.support.server import page


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


def test_an_export_ends_quietly(work, closed_pipe):
    work.store({f"/{n}": page(f"Page {n}", body=f"<p>{f'word{n} ' * 3000}</p>") for n in range(3)})
    assert work.sitemine("export", stdout=closed_pipe).stderr == ""


def test_an_audit_still_writes_its_file_and_fails(work, closed_pipe):
    work.store({"/": page("Home", "/gone.html")})
    options = ("--write-accepted", "known.csv", "--fail-on", "error")
    work.sitemine("audit", *options, stdout=closed_pipe, status=4)
    assert "gone.html" in (work.folder / "known.csv").read_text()
