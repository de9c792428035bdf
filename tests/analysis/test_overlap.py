import random

import pytest

from sitemine_analysis.overlap import find_overlap
from tests.support.corpus import SITE, made_up_words, pages_of

FOOTER = "<p>" + " ".join(made_up_words(random.Random("footer"), 300))


def text(seed, count=200):
    return ", ".join(made_up_words(random.Random(seed), count)) + "."


def site(**bodies):
    bodies |= {f"other{n}": text(n) for n in range(12)}
    return pages_of(
        {f"/{name}": f"<title>{name}</title><p>{body}{FOOTER}" for name, body in bodies.items()}
    )


def groups(pages, *copies, **options):
    return [
        (g.kind, g.url.removeprefix(SITE), [m.url.removeprefix(SITE) for m in g.members])
        for g in find_overlap(pages, copies, **options)
    ]


def test_each_kind_of_overlap():
    pages = site(
        a=text("a"),
        same=text("a").upper(),
        b=text("b"),
        edited=text("b") + " One more line.",
        one=text("one"),
        two=text("two"),
        book="<p>".join(map(text, ("one", "two", "three"))),
    )
    assert groups(pages, (f"{SITE}/same?x", f"{SITE}/same")) == [
        ("duplicate", "/a", ["/same", "/same?x"]),
        ("near-duplicate", "/edited", ["/b"]),
        ("contained", "/book", ["/one", "/two"]),
    ]
    assert find_overlap(random.Random(1).sample(pages, len(pages))) == find_overlap(pages)


def test_the_passage_is_in_both_pages_as_written():
    shared = text("shared")
    (group,) = find_overlap(site(part=f"Zebra yak. {shared}", whole=f"{text('x')} {shared}"))
    assert shared.startswith(group.passage)
    assert len(group.passage.split()) == 40
    assert group.members[0].share == pytest.approx(196 / 198)


def test_template_text_never_counts():
    assert groups(site(short="Tea.", shorter="Milk.", blank="")) == []


def test_the_threshold_sets_how_much_must_be_shared():
    pages = site(a=text("half") + text("a"), b=text("half") + text("b", 210))
    assert groups(pages) == []
    assert groups(pages, threshold=0.4) == [("near-duplicate", "/b", ["/a"])]
    with pytest.raises(ValueError, match="threshold"):
        find_overlap(pages, threshold=1.5)


def test_a_large_family_of_near_duplicates_is_one_group():
    family = {f"/{n}": f"<p>{text('shoe')} Size {n}." for n in range(100)}
    ((kind, _, members),) = groups(pages_of(family))
    assert (kind, len(members)) == ("near-duplicate", 99)


def test_no_pages():
    assert find_overlap([]) == ()


def test_an_index_page_is_not_contained_in_a_page_that_quotes_it():
    quoting = {"guide/start": f"{text('intro')}<p>{text('more')}"}
    assert groups(site(intro=text("intro"), **quoting)) == [
        ("contained", "/guide/start", ["/intro"])
    ]
    assert groups(site(**{"guide/": text("intro")}, **quoting)) == []
