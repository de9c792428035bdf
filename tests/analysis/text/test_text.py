import pytest

from sitemine_analysis.pages import Block, Page
from sitemine_analysis.text.languages import language_of
from sitemine_analysis.text.sentences import is_whole_prose, split_sentences
from sitemine_analysis.text.titles import short_titles
from sitemine_analysis.text.words import count_words, split_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don’t run pg_dump — yet.", ["Don't", "run", "pg_dump", "yet"]),
        ("Crème brûlée, हिन्दी भाषा", ["Crème", "brûlée", "हिन्दी", "भाषा"]),
        ("機械学習のアルゴリズムとPython", ["機械", "械学", "学習", "アルゴリズム", "Python"]),
    ],
)
def test_words(text, words):
    assert split_words(text) == words


def test_unspaced_scripts_are_counted_by_character():
    assert count_words("green tea 緑茶です") == 6


def test_the_words_overrule_a_themes_language():
    german = split_words("Der Tee ist nicht mehr heiß, aber wir haben noch eine Kanne für dich")
    assert language_of("en", german).code == "de"
    assert language_of("fr-CA", ["thé"]).code == "fr"
    assert language_of("", ["Kettles"]).code == "en"


def test_sentences_survive_abbreviations_versions_and_brackets():
    text = "Dr. Who uses v3.1, e.g. Daily. (It works. Mostly.) pg_dump runs! 終わり。次。"
    assert split_sentences(text) == [
        "Dr. Who uses v3.1, e.g. Daily.",
        "(It works. Mostly.)",
        "pg_dump runs!",
        "終わり。",
        "次。",
    ]


@pytest.mark.parametrize(
    "scrap",
    [
        "Run the following command:",
        "Read more about this...",
        "Too short.",
        "Set x = f(y); if (x == 1) { stop }.",
    ],
)
def test_scraps_and_code_are_not_sentences(scrap):
    assert not is_whole_prose(scrap)


def titled(*titles):
    return short_titles([Page(url=f"https://site.test/{n}", title=t) for n, t in enumerate(titles)])


@pytest.mark.parametrize(
    "form", ["{} | Tea Co", "{} — Tea Co", "Tea Co: {}", "{} (Tea Co)", "Tea Co » {}"]
)
def test_the_site_wide_part_of_titles_goes(form):
    names = ("Home", "Green - or white", "Black", "Oolong")
    titles = titled(*map(form.format, names))
    assert titles.pages == names
    assert titles.of_site(0) == "Tea Co"


def test_a_suffix_that_few_titles_have_stays():
    names = ("Green - Notes", "Black - Notes", "White", "Yellow", "Oolong", "Herbal")
    assert titled(*names).pages == names


def test_a_missing_or_site_wide_title_gives_way_to_the_headline_or_address():
    pages = [
        Page(url=f"https://site.test/{n}", title="Tea Co", blocks=(Block(f"Blend {n}", "h1"),))
        for n in range(5)
    ]
    pages.append(Page(url="https://site.test/opening-hours.html"))
    assert short_titles(pages).pages[-2:] == ("Blend 4", "Opening hours")
