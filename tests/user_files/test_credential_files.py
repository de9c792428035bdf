import pytest

from sitemine.downloads.credentials import Credentials
from sitemine.errors import UsageError
from sitemine.spiders.process import project_settings


def read(work, setting, content):
    return Credentials.from_settings(
        project_settings({setting: f"@{work.write('saved', content)}"})
    )


def test_spaces_at_the_ends_of_lines_do_not_count(work):
    assert read(work, "SITEMINE_AUTH", " ann:two words \r\n").basic == ("ann", "two words")


def test_an_empty_cookie_may_have_lost_its_tab(work):
    lines = "a.test\tFALSE\t/\tFALSE\t0\tseen\na.test\tFALSE\t/\tFALSE\t0\tsid\t1\n"
    assert read(work, "SITEMINE_COOKIE", lines).cookies == [
        ("a.test", "seen", ""),
        ("a.test", "sid", "1"),
    ]


@pytest.mark.parametrize("saved", ['[\n{"value": "YQ=="}]', "sid=1".encode("utf-16-le")])
def test_a_file_of_another_kind_is_refused(work, saved):
    with pytest.raises(UsageError, match="not plain text"):
        read(work, "SITEMINE_COOKIE", saved)
