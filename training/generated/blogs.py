"""Personal blogs on Pelican's bundled themes. Posts belong under their category."""

import sys
from datetime import date, timedelta
from random import Random

from training.generated.blueprint import THEMES, Blueprint
from training.generated.prose import Page, Writer, slug

_PELICAN = (sys.executable, "-m", "pelican", "content", "--fatal", "errors", "--output")


def plan(random: Random, *, dated: bool) -> Blueprint:
    writer = Writer(random, "blog")
    site = Blueprint(command=_PELICAN)
    categories = random.sample(list(writer.topics), random.randint(5, 6))
    topics = [topic for topic in categories for _ in range(random.randint(9, 16))]
    random.shuffle(topics)

    category_url = "/category/{slug}/" if dated else "/category/{slug}.html"
    for category in categories:
        site.place(category_url.format(slug=slug(category)), under="/")

    posts: dict[Page, date] = {}
    day = date(2021, random.randint(5, 10), 1)
    for topic in topics:
        day += timedelta(days=random.randint(1, 9))
        title = writer.title(topic)
        url = f"/{day:%Y/%m}/{slug(title)}/" if dated else f"/{slug(title)}.html"
        posts[Page(title, url, topic)] = day
        site.place(url, under=category_url.format(slug=slug(topic)))

    authors = random.sample(writer.words["authors"], random.randint(2, 3))
    for (post, day), topic in zip(posts.items(), topics, strict=True):
        # One tag stays within the category and the others cut across categories.
        tags = [random.choice(writer.topics[topic][:2])]
        tags += random.sample(writer.words["tags"], random.randint(0, 2))
        site.files[f"content/{slug(post.title)}.md"] = _source(
            post.title,
            writer.article(post, [other for other in posts if posts[other] < day]),
            date=day.isoformat(),
            category=topic,
            tags=", ".join(tags),
            author=random.choice(authors),
        )

    page_url = "/{slug}/" if dated else "/pages/{slug}.html"
    for title in ["About", "Contact", *random.sample(["Now", "Colophon", "Privacy"], 2)]:
        page = Page(title, page_url.format(slug=slug(title)))
        site.place(page.url, under="/")
        site.files[f"content/pages/{slug(title)}.md"] = _source(
            title, writer.article(page, list(posts))
        )

    settings = _common_settings(random) | (_DATED if dated else _flat_settings(posts))
    settings["SITENAME"] = random.choice(writer.words["names"])
    site.files["pelicanconf.py"] = "".join(f"{k} = {v!r}\n" for k, v in settings.items())
    return site


def _source(title: str, body: str, **metadata: str) -> str:
    fields = {"title": title, "slug": slug(title), **metadata}
    return "".join(f"{key}: {value}\n" for key, value in fields.items()) + f"\n{body}"


def _common_settings(random: Random) -> dict[str, object]:
    feeds = "FEED_ALL CATEGORY_FEED TRANSLATION_FEED AUTHOR_FEED".split()
    return {
        "SITEURL": "",
        "TIMEZONE": "UTC",
        "DEFAULT_PAGINATION": random.choice([8, 10]),
        "YEAR_ARCHIVE_SAVE_AS": "{date:%Y}/index.html",
        "YEAR_ARCHIVE_URL": "{date:%Y}/",
        "MONTH_ARCHIVE_SAVE_AS": "{date:%Y}/{date:%m}/index.html",
        "MONTH_ARCHIVE_URL": "{date:%Y}/{date:%m}/",
        "MENUITEMS": random.choice([[], [("Archives", "/archives.html")]]),
        # Feeds need an absolute address, which a site served from any port lacks.
        **{f"{feed}_{kind}": None for feed in feeds for kind in ("ATOM", "RSS")},
    }


def _flat_settings(posts: dict[Page, date]) -> dict[str, object]:
    # The default theme links to no archives, so owners list them in its footer widget.
    links = {name: f"/{slug(name)}.html" for name in ("Archives", "Categories", "Tags", "Authors")}
    for day in reversed(posts.values()):
        links |= {f"{day:%Y}": f"/{day:%Y}/", f"{day:%B %Y}": f"/{day:%Y/%m}/"}
    return {
        "THEME_TEMPLATES_OVERRIDES": [str(THEMES / "pelican-posts")],
        "LINKS": list(links.items()),
        "LINKS_WIDGET_NAME": "Browse",
    }


_FOLDERS = {
    "ARTICLE": "{date:%Y}/{date:%m}/{slug}/",
    "PAGE": "{slug}/",
    "CATEGORY": "category/{slug}/",
    "TAG": "tag/{slug}/",
    "AUTHOR": "author/{slug}/",
}
_DATED: dict[str, object] = {
    "THEME": "simple",
    "THEME_TEMPLATES_OVERRIDES": [str(THEMES / "pelican-posts"), str(THEMES / "pelican-sidebar")],
    "PAGINATION_PATTERNS": [
        (1, "{url}", "{save_as}"),
        (2, "{base_name}/page/{number}/", "{base_name}/page/{number}/index.html"),
    ],
    **{f"{kind}_URL": url for kind, url in _FOLDERS.items()},
    **{f"{kind}_SAVE_AS": f"{url}index.html" for kind, url in _FOLDERS.items()},
}
