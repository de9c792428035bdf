"""A town's visitor site on Hugo, with English at the root and German and French below it."""

from random import Random

from training.generated.blueprint import Blueprint
from training.generated.hugo import hugo_site, source
from training.generated.prose import Page, Writer, slug

_HOMES = {"en": "/", "de": "/de/", "fr": "/fr/"}


def plan(random: Random) -> Blueprint:
    writers = {code: Writer(random, f"town-{code}", language=code) for code in _HOMES}
    site = hugo_site(
        "languages",
        disableKinds=["RSS", "sitemap", "taxonomy", "term"],
        languages={
            code: {
                "title": writer.words["names"][0],
                "languageName": writer.words["language"][0],
                "contentDir": f"content/{code}",
                "weight": weight,
            }
            for weight, (code, writer) in enumerate(writers.items(), 1)
        },
        params={"sidebar": random.random() < 0.5},
    )
    # The vocabularies run in parallel, so a position names the same page in every language.
    outline = [random.sample(range(len(n)), random.randint(4, 8)) for n in _nouns(writers["en"])]
    translate_urls = random.random() < 0.7
    for code, writer in writers.items():
        naming = writer if translate_urls else writers["en"]
        pages = _pages(random, writer, naming, outline, home=_HOMES[code])
        if code != "en":
            site.place(_HOMES[code], under="/")
        site.files[f"content/{code}/_index.md"] = source(
            writer.words["names"][0], writer.paragraph(None)
        )
        for weight, (name, (page, parent)) in enumerate(pages.items(), 1):
            site.place(page.url, under=parent)
            body = writer.article(page, [other for other, _ in pages.values()])
            site.files[f"content/{code}/{name}.md"] = source(
                page.title, body, url=page.url, weight=weight
            )
    return site


def _nouns(writer: Writer) -> list[list[str]]:
    return list(writer.topics.values())


def _pages(
    random: Random, writer: Writer, naming: Writer, outline: list[list[int]], *, home: str
) -> dict[str, tuple[Page, str]]:
    """Each page and its parent's URL, by the file name that Hugo pairs translations on."""
    pages: dict[str, tuple[Page, str]] = {}
    for number, (topic, name) in enumerate(zip(writer.topics, naming.topics, strict=True)):
        section = Page(topic, f"{home}{slug(name)}/", topic)
        pages[f"section{number}/_index"] = section, home
        for position in outline[number]:
            # Translations lag behind the original.
            if home != "/" and random.random() < 0.15:
                continue
            noun = writer.topics[topic][position]
            url = f"{section.url}{slug(naming.topics[name][position])}/"
            page = Page(noun[0].upper() + noun[1:], url, topic)
            pages[f"section{number}/page{position}"] = page, section.url
    for number, title in enumerate(writer.words["footer"]):
        url = f"{home}{slug(naming.words['footer'][number])}/"
        pages[f"footer{number}"] = Page(title, url), home
    return pages
