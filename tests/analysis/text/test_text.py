import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemine_analysis.pages import Block, Page
from sitemine_analysis.text.languages import language_of
from sitemine_analysis.text.phrases import join_words
from sitemine_analysis.text.sentences import is_whole_prose, split_sentences
from sitemine_analysis.text.titles import short_titles
from sitemine_analysis.text.words import (
    count_words,
    findable_words,
    locate_findable_words,
    locate_words,
    split_words,
    words_by_line,
)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don’t run pg_dump — yet.", ["Don't", "run", "pg_dump", "yet"]),
        ("Crème brûlée, हिन्दी भाषा", ["Crème", "brûlée", "हिन्दी", "भाषा"]),
        ("機械学習のアルゴリズムとPython", ["機械", "学習", "アルゴリズム", "Python"]),
        ("Töpfer\xadscheibe ﬁre Ｋｉｌｎ™ cafe\u0301", ["Töpferscheibe", "fire", "Kiln", "café"]),
        ("за\u0301мок мой كِتَـاب שָׁלוֹם", ["замок", "мой", "كتاب", "שלום"]),
        ("ปั้นดินเผา", ["ปั้น", "ดิน", "เผา"]),
        ("བོད་ཡིག Python을", ["བོད", "ཡིག", "Python", "을"]),
    ],
)
def test_words(text, words):
    assert split_words(text) == words
    assert [located.word for located in locate_words(text)] == words


@given(
    st.text(st.sampled_from("aé'’ _.\n\xad\u200b\u200c\u0301ßİ™½ﬁ東ｶﾞเกิา가كَדּй") | st.characters())
)
def test_the_quick_and_the_located_reading_agree(text):
    assert [located.word for located in locate_findable_words(text)] == findable_words(text)


@given(st.text("aB1''__’ -\né"))
def test_words_split_as_ascii_are_those_of_any_script(text):
    located = [[word for word, _, _ in locate_words(line)] for line in text.split("\n")]
    assert list(words_by_line(text)) == located
    assert split_words(text) == [word for line in located for word in line]


@pytest.mark.parametrize("text", ["ร้านขายเครื่องปั้นดินเผา", "ប្រទេសកម្ពុជា", "機械学習"])
def test_pairs_join_into_the_text_again(text):
    assert join_words(split_words(text)) == text


@pytest.mark.parametrize(
    ("code", "spellings", "other"),
    [
        ("tr", "İstanbul'da ISTANBUL istanbul", "Ankara"),
        ("de", "Straße STRASSE", "Strauß"),
        ("el", "κόσμος ΚΟΣΜΟΣ", "κοσμικός"),
        ("ko", "도자기 도자기를 도자기가 도자기에서", "도자"),
        ("ko", "고양이 고양이는", "고기"),
        ("ar", "كتاب الكِتَاب والكتاب کتاب", "مكتبة"),
        ("hi", "किताब", "कातिब"),
        ("en", "résumé resume", "result"),
    ],
)
def test_the_spellings_of_a_word_are_one_term(code, spellings, other):
    language = language_of(code, [])
    (term,) = {language.term(word.lower()) for word in split_words(spellings)}
    assert term not in (None, language.term(other.lower()))


def test_unspaced_scripts_are_counted_by_character():
    assert count_words("green tea 緑茶です") == 6
    assert count_words("ร้านของเราขายเครื่องปั้นดินเผาทุกวัน") == 11
    assert count_words("བོད་ཡིག་སློབ།") == 3
    assert count_words("कुम्हार दिन भर") == 3


def test_a_tag_names_the_language():
    assert language_of("fr-CA", ["thé"]).code == "fr"
    assert language_of("", ["Kettles"]).code == "en"


def test_sentences_survive_abbreviations_versions_and_brackets():
    text = "Dr. Lee uses v3.1, e.g. Daily. Come on Feb. 14 (or not. Ask). pg_dump runs! 終わり。"
    assert split_sentences(text) == [
        "Dr. Lee uses v3.1, e.g. Daily.",
        "Come on Feb. 14 (or not. Ask).",
        "pg_dump runs!",
        "終わり。",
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
