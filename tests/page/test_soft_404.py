import pytest

from sitemine.page.soft_404 import says_not_found

HELP = "The tool prints this when the schedule that you named is missing. Check its spelling first."


@pytest.mark.parametrize(
    "title",
    [
        "Oops! That page can’t be found.",
        "404: Pagina niet gevonden",
        "页面不存在 | 商店",
        "Error 404",
    ],
)
def test_a_title_that_says_not_found(title):
    assert says_not_found("https://site.test/jugs", title, [], str)


@pytest.mark.parametrize("title", ["404", "Sorry", "Error", "Lost and found", "Room 404"])
def test_a_title_that_does_not(title):
    assert not says_not_found("https://site.test/jugs", title, [], str)


def test_an_article_that_is_named_after_an_error_is_a_page():
    assert not says_not_found("https://site.test/file-not-found", "File not found", [], HELP.strip)
    assert says_not_found("https://site.test/jugs", "File not found", [], HELP.strip)
