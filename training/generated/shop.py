"""A shop on Hugo. Products belong under their sub-category, which their URLs do not name."""

from random import Random

from training.generated.blueprint import Blueprint
from training.generated.hugo import hugo_site, source
from training.generated.prose import Page, Writer, slug

_HELP = ["About us", "Delivery", "Returns", "Contact", "Terms", "Privacy"]


def plan(random: Random, *, breadcrumbs: bool) -> Blueprint:
    writer = Writer(random, "shop")
    site = hugo_site(
        "shop",
        title=random.choice(writer.words["names"]),
        taxonomies={facet: facet for facet in ("brand", "colour", "size", "price", "sale")},
        disableKinds=["RSS", "sitemap", "taxonomy"],
        # Hugo wants to be told that dropping only the lists of facet values is deliberate.
        ignoreErrors=["error-disable-taxonomy"],
        params={"breadcrumbs": breadcrumbs, "pagesize": random.choice([8, 9])},
        menus={"footer": [{"name": title, "url": f"/pages/{slug(title)}/"} for title in _HELP]},
    )
    site.files["content/_index.md"] = source("Home", writer.paragraph(None))
    help_pages = [Page(title, f"/pages/{slug(title)}/") for title in _HELP]
    for page in help_pages:
        site.place(page.url, under="/")
        body = writer.article(page, help_pages)
        site.files[f"content/{slug(page.title)}.md"] = source(page.title, body, url=page.url)

    def add_listing(page: Page, folder: str, under: str) -> None:
        site.place(page.url, under=under)
        site.files[f"{folder}/_index.md"] = source(
            page.title, writer.sentence(page.topic), url=page.url, type="catalogue"
        )

    # Some shop systems nest the URLs of categories and others keep them all side by side.
    nested = random.random() < 0.5
    prefix = "/category/" if nested else "/collections/"
    products: dict[Page, str] = {}
    for category, topics in writer.groups.items():
        top = Page(category, f"{prefix}{slug(category)}/", topics[0])
        add_listing(top, f"content/{slug(category)}", "/")
        for topic in random.sample(topics, random.randint(2, 3)):
            listing = Page(topic, f"{top.url if nested else prefix}{slug(topic)}/", topic)
            folder = f"content/{slug(category)}/{slug(topic)}"
            add_listing(listing, folder, top.url)
            for model in random.sample(writer.words["models"], random.randint(5, 10)):
                title = f"{model} {random.choice(writer.words[topic])}"
                product = Page(title, f"/products/{slug(title)}/", topic)
                site.place(product.url, under=listing.url)
                products[product] = f"{folder}/{slug(title)}.md"

    for product, name in products.items():
        site.files[name] = _product(random, writer, product, list(products))
    return site


def _product(random: Random, writer: Writer, page: Page, products: list[Page]) -> str:
    others = [other for other in products if other != page]
    alike = [other for other in others if other.topic == page.topic]
    bought = dict.fromkeys(random.sample(alike, 2) + random.sample(others, 2))
    cost = random.randint(12, 180)
    return source(
        page.title,
        writer.article(page, others),
        url=page.url,
        type="product",
        # Listings sort by weight, which stands in for popularity and mixes the sub-categories.
        weight=random.randint(1, 10_000),
        cost=f"£{cost}.99",
        brand=[random.choice(writer.words["brands"])],
        colour=[random.choice(writer.words["colours"])],
        size=[random.choice(["Small", "Medium", "Large"])],
        price=["Under 50" if cost < 50 else "50 to 100" if cost < 100 else "Over 100"],
        sale=["On sale"] if random.random() < 0.2 else [],
        bought=[other.url for other in bought],
    )
