import pytest

from tests.support.server import page, redirect, with_etag


def product(name, price, *links, extra=""):
    body = f'<h1>{name}</h1><p>Only <span class="price">{price}</span> today.</p>{extra}'
    return page(name, *links, body=body, head=f'<meta itemprop="sku" content="{name}-1">')


@pytest.fixture
def shop(serve):
    pages = {
        "/": product("gift", 1, "/tea", "/old", "/moved", "/gone", extra='<i data-more="/more">'),
        "/tea": product("tea", 4, "/tea/reviews", extra='<span class="stock">12</span>'),
        "/tea/reviews": page("Reviews", body="<p>Good tea.</p>"),
        "/old": product("urn", 90, "/cups", extra='<p class="discontinued">Gone.</p>'),
        "/cups": product("cups", 7),
        "/more": product("spoon", 2),
    }
    routes = {path: with_etag(html) for path, html in pages.items()}
    return serve(routes | {"/moved": redirect("/tea")})


@pytest.fixture
def project(work):
    """Write a Scrapy project, and return a function that runs `scrapy` in it."""

    def write(settings, **modules):
        work.write("scrapy.cfg", "[settings]\ndefault = settings\n")
        work.write("settings.py", settings)
        for name, code in modules.items():
            work.write(f"{name}.py", code)

        def scrapy(*arguments, env=None, **options):
            env = {"SCRAPY_SETTINGS_MODULE": None} | (env or {})
            return work.run("scrapy", *arguments, env=env, **options)

        return scrapy

    return write
