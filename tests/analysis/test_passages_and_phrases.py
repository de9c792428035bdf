import random

from hypothesis import given
from hypothesis import strategies as st

from sitemine_analysis.clusters.build import find_clusters
from sitemine_analysis.dig.build import build_dig
from sitemine_analysis.pages import Block, Kind, Page
from sitemine_analysis.text.passages import LONGEST, passages
from tests.support.corpus import SITE, made_up_words


def test_a_passage_stands_under_the_headings_above_it():
    marked = [("h1", "Tea¶"), ("p", "One."), ("h2", "Green"), ("h3", "Sencha"), ("p", "Two.")]
    marked += [("p", "Three."), ("h2", "Black"), ("h2", "White"), ("p", "Four.")]
    assert list(passages(Block(text, kind) for kind, text in marked)) == [
        (("Tea",), "One."),
        (("Tea", "Green", "Sencha"), "Two.\nThree."),
        (("Tea", "Black"), ""),
        (("Tea", "White"), "Four."),
    ]


_TEXTS = st.tuples(st.text("ab .\n。茶", min_size=1, max_size=30), st.integers(1, 90))


@given(st.lists(st.tuples(_TEXTS, st.sampled_from([Kind.PARAGRAPH, Kind.CODE])), max_size=4))
def test_passages_are_short_and_lose_no_text(parts):
    blocks = [Block(text * times, kind) for (text, times), kind in parts]
    found = [passage.text for passage in passages(blocks)]
    assert all(len(text) <= LONGEST for text in found)
    assert "".join("".join(found).split()) == "".join("".join(b.text for b in blocks).split())


def test_shared_phrases_are_whole_and_counted_by_pages():
    titles = [
        "School board meets",
        "Parents fill the school board room",
        "Why the school board, the school board of all things, said no",
        "Martin Luther King parade",
        "Remembering Martin Luther King",
    ]
    stock = (Block("Next steps", "h2"),)
    pages = [Page(url=f"{SITE}/{n}", title=title, blocks=stock) for n, title in enumerate(titles)]
    shared = build_dig(pages).shared
    assert shared.commonest(9) == [("school board", 3), ("martin luther king", 2)]
    assert shared.commonest(9, [page.url for page in pages[1:4]]) == [("school board", 2)]


def about(chance, words, number, **more):
    text = " ".join(chance.choices(words, k=40))
    return Page(url=f"{SITE}/{number}", blocks=(Block(text),), **more)


def numbers(clustering):
    found = (sorted(int(url.rpartition("/")[2]) for url, _ in c.pages) for c in clustering.clusters)
    return sorted(found)


def test_release_notes_are_one_topic_whatever_they_speak_of():
    chance = random.Random(0)
    words = [made_up_words(chance, 30) for _ in range(2)]
    pages = [about(chance, words[n // 20], n) for n in range(40)]
    pages += [about(chance, words[n % 2], n, title=f"Notes on 2.{n}") for n in range(40, 60)]
    assert numbers(find_clusters(pages)) == [list(range(n, n + 20)) for n in (0, 20, 40)]


def test_each_language_has_its_own_topics():
    chance = random.Random(0)
    common, own = ([made_up_words(chance, size) for _ in range(4)] for size in (40, 8))
    pages = [
        about(chance, common[n // 40] + own[n // 20], n, language=("de", "fr")[n // 40])
        for n in range(80)
    ]
    assert numbers(find_clusters(pages)) == [list(range(n, n + 20)) for n in (0, 20, 40, 60)]
