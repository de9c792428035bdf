"""A company's site on Hugo: services, a paged blog, a drop-down menu and no breadcrumbs."""

from datetime import date, timedelta
from random import Random

from training.generated.blueprint import Blueprint, path_of
from training.generated.hugo import hugo_site, source
from training.generated.prose import Page, Writer, slug

_ABOUT = ["Our team", "History", "Values", "Careers", "Press", "Partners"]
_RESOURCES = ["Common questions", "Glossary", "Downloads", "Events"]


def plan(random: Random) -> Blueprint:
    writer = Writer(random, "company")
    topics = random.sample(list(writer.topics), random.randint(4, 6))
    services = [Page(topic, f"/services/{slug(topic)}/", topic) for topic in topics]
    about = [Page(title, f"/about/{slug(title)}/") for title in random.sample(_ABOUT, 5)]
    resources = [Page(title, f"/{slug(title)}/") for title in random.sample(_RESOURCES, 3)]
    legal = [Page(title, f"/{slug(title)}/") for title in ("Contact", "Privacy", "Terms")]
    tops = {"Services": services, "About": about, "Resources": resources, "Blog": [], "Contact": []}
    site = hugo_site(
        "company",
        title=random.choice(writer.words["names"]),
        taxonomies={"tag": "tags", "author": "authors"},
        params={"pagesize": random.choice([6, 8, 10]), "sidebar": random.random() < 0.7},
        menus={"main": _menu(tops), "footer": [{"name": p.title, "url": p.url} for p in legal]},
    )
    site.headings["Resources"] = [path_of(page.url) for page in resources]
    site.files["content/_index.md"] = source("Home", writer.paragraph(None))

    def add(page: Page, under: str, *, section: bool = False, **front_matter: object) -> None:
        site.place(page.url, under=under)
        name = f"{page.url}_index" if section else page.url.rstrip("/")
        body = writer.paragraph(None) if page.url == "/blog/" else writer.article(page, linked)
        site.files[f"content{name}.md"] = source(page.title, body, **front_matter)

    linked = [*services, *about, *resources]
    for title in ("Services", "About", "Blog"):
        add(Page(title, f"/{slug(title)}/"), "/", section=True)
    for page in about:
        add(page, "/about/")
    for page in [*resources, *legal]:
        add(page, "/")
    for service in services:
        add(service, "/services/", section=True)
        for noun in random.sample(writer.topics[service.title], random.randint(2, 4)):
            add(Page(noun.capitalize(), f"{service.url}{slug(noun)}/", service.topic), service.url)

    day = date(2021, 1, 1)
    for _ in range(random.randint(35, 60)):
        day += timedelta(days=random.randint(3, 14))
        topic = random.choice(topics)
        title = writer.title(topic)
        post = Page(title, f"/blog/{slug(title)}/", topic)
        tags = [topic, *random.sample(writer.words["tags"], random.randint(0, 2))]
        author = random.choice(writer.words["authors"])
        add(post, "/blog/", date=day.isoformat(), tags=tags, authors=[author])
        linked.append(post)
    return site


def _menu(tops: dict[str, list[Page]]) -> list[dict[str, object]]:
    entries: list[dict[str, object]] = []
    for title, pages in tops.items():
        entries.append({"name": title, "url": "" if title == "Resources" else f"/{slug(title)}/"})
        entries += [{"name": page.title, "url": page.url, "parent": title} for page in pages]
    return [entry | {"weight": weight} for weight, entry in enumerate(entries, 1)]
