"""A small shop, and what may happen to it overnight."""

from tests.support.server import Reply

PROSE = {
    "throwing": "Throwing begins with well wedged clay, centred on a wheel that turns steadily.",
    "glazing": "Glazing needs a clean pot, a stirred bucket and a sponge to keep the foot bare.",
    "firing": "Firing takes a whole day, and nobody opens the door while the bricks still tick.",
    "trimming": "Trimming waits until the pot is as hard as leather, and then cuts its foot ring.",
}


def framed(title, body, head=""):
    menu = "".join(f'<li><a href="/{name}">{name}</a>' for name in (*PROSE, "jug"))
    return (
        f'<html lang="en"><title>{title}</title>{head}<nav><ul>{menu}</ul></nav>'
        f"<main><h1>{title}</h1>{body}</main>"
    )


def jug(price=24, more="", head=""):
    body = f'<p>A tall jug in a dark iron glaze.</p><p class="price">£{price}</p>{more}'
    return framed("Tall jug", body, head)


def shop():
    pages = {f"/{name}": framed(name.title(), f"<p>{text}</p>") for name, text in PROSE.items()}
    return pages | {"/": framed("Welcome", "<p>We are a small pottery.</p>"), "/jug": jug()}


BAD_NIGHT = {"/jug": jug(31), "/firing": Reply("Error", 500), "/glazing": Reply("Gone", 404)}


def crawl_nights(work, server, *nights):
    """A first crawl, and another after each night's changes."""
    for changes in ({}, *nights):
        server.routes |= changes
        work.sitemine("crawl", server.url, "--extract", "price=.price")
