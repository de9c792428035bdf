"""Servers as they are."""

import ssl

import pytest
import trustme

from tests.support import needs
from tests.support.server import Reply, page


@pytest.fixture
def secure(serve):
    authority = trustme.CA()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    return serve({"/": page("Home")}, tls=context), authority.cert_pem.bytes()


@pytest.mark.parametrize("form", ["pem", "der", "utf-16"])
def test_a_companys_own_authority(work, secure, form):
    site, pem = secure
    assert "SITEMINE_CA_FILE" in work.sitemine("crawl", site.url, status=1).stderr
    saved = {
        "pem": "# Autorité\n".encode() + pem,
        "der": ssl.PEM_cert_to_DER_cert(pem.decode()),
        "utf-16": pem.decode().replace("\n", "\r\n").encode("utf-16"),
    }
    work.sitemine("crawl", site.url, "-s", f"SITEMINE_CA_FILE={work.write('ca', saved[form])}")
    assert work.pages == [f"{site.url}/"]


def test_a_file_with_no_certificate_is_refused(work):
    option = f"SITEMINE_CA_FILE={work.write('ca', 'Not yet.')}"
    assert "holds no" in work.sitemine("crawl", "127.0.0.1:1", "-s", option, status=2).stderr


def test_certifis_roots_serve_when_the_system_has_none(work, secure):
    site, pem = secure
    work.write("mock/certifi.py", f"def where(): return {str(work.write('roots.pem', pem))!r}")
    hidden = {"SSL_CERT_FILE": "none.pem", "SSL_CERT_DIR": "none"}
    work.sitemine("crawl", site.url, env=hidden, status=1)
    work.sitemine("crawl", site.url, env=hidden | {"PYTHONPATH": "mock"})
    assert work.pages == [f"{site.url}/"]


def test_an_ipv6_address(work, serve):
    try:
        site = serve({"/": page("Home", "/a"), "/a": page("A")}, ipv6=True)
    except OSError:
        needs.missing("needs IPv6 on loopback")
    work.sitemine("crawl", site.url)
    assert work.pages == [f"{site.url}/", f"{site.url}/a"]


@pytest.mark.parametrize(
    "headers",
    [{"Content-Security-Policy": "img-src " + "a.test " * 3000}, {"X Powered By": "PHP"}],
    ids=["long", "oddly named"],
)
def test_headers_that_a_browser_takes(work, serve, headers):
    routes = {"/": page("Home", "/a"), "/a": page("A")}
    site = serve({path: Reply(html, headers=headers) for path, html in routes.items()})
    work.sitemine("crawl", site.url)
    assert work.mapping("SELECT url, title FROM pages") == {"/": "Home", "/a": "A"}


def test_a_head_that_comes_in_pieces_after_early_hints(work, serve):
    def answer(handler):
        head = (
            b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>; rel=preload\r\n\r\n"
            b"HTTP/1.1 200 OK\nContent-Type : text/html;\r\n charset=koi8-r\r\nNo colon\r\n"
            b"Content-Length: 18\r\nContent-Length: 18\r\n\r\n"
        )
        for byte in head + "<title>чай</title>".encode("koi8-r"):
            handler.wfile.write(bytes([byte]))

    work.sitemine("crawl", serve({"/": answer}).url)
    assert work.column("SELECT title FROM pages") == ["чай"]


def test_refresh_and_link_headers(work, serve):
    links = (
        '</api>; rel="https://api.w.org/", </jugs?utm_source=x>; rel=canonical, </2>; rel="next"'
    )

    def printable(handler):
        if handler.headers["If-None-Match"]:
            return Reply(status=304)
        return Reply(page("Print"), headers={"Link": links, "ETag": '"1"'})

    routes = {path: page(path) for path in ("/new", "/jugs", "/2", "/mugs")}
    routes |= {"/old": Reply("", headers={"Refresh": "0; url=/new"}), "/print": printable}
    site = serve({"/": page("Home", "/old", "/print"), **routes})
    for options in ([], [], ["--extract", "a=a"]):
        work.sitemine("crawl", site.url, *options)
        assert work.pages == ["/", "/2", "/jugs", "/new", "/old", "/print"]
        assert work.mapping("SELECT url, canonical FROM pages")["/print"] == "/jugs"
        assert work.mapping("SELECT url, redirect_to FROM pages")["/old"] == "/new"
    site.routes["/print"] = Reply(page("Print"))
    work.sitemine("crawl", site.url, "--extract", "a=a")
    assert work.mapping("SELECT url, canonical FROM pages")["/print"] is None


def test_a_page_of_millions_of_elements_is_refused_before_it_is_parsed(work, serve):
    site = serve({"/": page("Home", "/huge"), "/huge": "<p>a</p>" * 3_500_000})
    work.sitemine("crawl", site.url)
    assert work.skipped == {"/huge": "too-many-elements"}
    assert "SITEMINE_MAX_ELEMENTS" in work.column("SELECT detail FROM skipped")[0]
