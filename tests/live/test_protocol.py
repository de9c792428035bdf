"""Servers as they are."""

import gzip
import ssl
import subprocess

import pytest
import trustme

from tests.support import needs
from tests.support.daemons import free_port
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


def test_an_authority_made_by_plain_openssl_passes_where_python_is_strict(work, serve):
    """Python 3.13 is, and an older one is made so here."""
    openssl = needs.program("openssl")
    new = "req -x509 -newkey rsa:2048 -nodes -days 2"
    for command in (
        f"{new} -subj /CN=Office -keyout ca.key -out ca.pem",
        f"{new} -subj /CN=Site -keyout site.key -out site.pem -CA ca.pem -CAkey ca.key "
        "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    ):
        subprocess.run(
            [openssl, *command.split()], cwd=work.folder, check=True, capture_output=True
        )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(work.folder / "site.pem", work.folder / "site.key")
    work.write(
        "strict/sitecustomize.py",
        "import ssl\nusual = ssl.create_default_context\ndef strict():\n"
        "    context = usual()\n    context.verify_flags |= ssl.VERIFY_X509_STRICT\n"
        "    return context\nssl.create_default_context = strict\n",
    )
    site = serve({"/": page("Home")}, tls=context)
    work.sitemine("crawl", site.url, "-s", "SITEMINE_CA_FILE=ca.pem", env={"PYTHONPATH": "strict"})
    assert work.pages == [f"{site.url}/"]


def chunks(data):
    return b"%x\r\n%b\r\n0\r\n\r\n" % (len(data), data)


TEA = page("Tea").encode()


@pytest.mark.parametrize(
    ("reply", "row"),
    [
        (Reply(chunks(TEA), headers={"Transfer-Encoding": "chunked"}), ("Tea", None, None)),
        (Reply(TEA, headers={"Content-Length": f"{len(TEA)}, {len(TEA)}"}), ("Tea", None, None)),
        (
            Reply(chunks(gzip.compress(TEA)), headers={"Transfer-Encoding": "gzip, chunked"}),
            ("Tea", None, None),
        ),
        (
            Reply(TEA, 206, headers={"Content-Range": f"bytes 0-{len(TEA) - 1}/900"}),
            ("Tea", "truncated", None),
        ),
        (
            Reply("Moved", 301, headers={"Location": "/", "Content-Encoding": "gzip"}),
            (None, None, "/"),
        ),
    ],
    ids=[
        "chunked with a length",
        "length twice",
        "gzip transfer",
        "a range",
        "mislabelled redirect",
    ],
)
def test_bodies_that_are_framed_oddly(work, serve, reply, row):
    work.sitemine("crawl", serve({"/": page("Home", "/a"), "/a": reply}).url)
    assert work.rows("SELECT title, note, redirect_to FROM pages WHERE url LIKE '%/a'") == [row]


@pytest.mark.parametrize("answer", [407, "down", "socks"])
def test_a_proxys_failure_is_no_broken_link(work, serve, answer):
    other, proxy = serve({"/g": page("Glazes")}), serve()
    work.sitemine("crawl", serve({"/": page("Home", f"{other.url}/g")}).url)
    proxy.fallback = Reply(status=407)
    address = {
        407: proxy.url,
        "down": f"127.0.0.1:{free_port()}",
        "socks": f"socks5{proxy.url[4:]}",
    }
    done = work.sitemine("audit", "--external", env={"http_proxy": address[answer]}, status=1)
    assert "Cannot check 1 URL, since the proxy" in done.stderr
    work.sitemine("audit", "--fail-on", "broken-link")
    assert other.paths == []


@pytest.mark.parametrize("variable", ["https_proxy", "ALL_PROXY"])
def test_a_proxy_with_no_scheme_is_spoken_to_in_plain_http(work, serve, secure, variable):
    proxy, tunnels = serve(), []

    def refuse(handler):
        tunnels.append(handler.path)
        handler.send_error(403)

    proxy.RequestHandlerClass = type("Proxy", (proxy.RequestHandlerClass,), {"do_CONNECT": refuse})
    site, env = secure[0], {variable: proxy.url.removeprefix("http://")}
    assert "proxy answered 403" in work.sitemine("crawl", site.url, env=env, status=1).stderr
    assert (set(tunnels), site.paths) == ({site.url.removeprefix("https://")}, [])


@pytest.mark.parametrize("status", [429, 503])
def test_a_link_check_leaves_a_host_that_asks_for_an_hour(work, serve, status):
    paths = ["/a", "/b", "/c"]
    other = serve(dict.fromkeys(paths, Reply(status=status, headers={"Retry-After": 3600})))
    work.sitemine("crawl", serve({"/": page("Home", *(other.url + p for p in paths))}).url)
    assert (
        "Not checked: 3 URLs" in work.sitemine("audit", "--external", "--fail-on", "error").stderr
    )
    assert len(other.paths) == 2


@pytest.mark.parametrize(
    ("headers", "options", "status"),
    [({}, ["-s", "DOWNLOAD_MAXSIZE=2000"], 0), ({"Content-Encoding": "gzip"}, [], 1)],
    ids=["past a lowered limit", "mislabelled"],
)
def test_a_robots_txt_that_is_hard_to_read_still_forbids(work, serve, headers, options, status):
    rules = Reply("# A remark.\n" * 500 + "User-agent: *\nDisallow: /a", headers=headers)
    site = serve({"/": page("Home", "/a"), "/robots.txt": rules})
    work.sitemine("crawl", site.url, *options, status=status)
    assert "/a" not in site.paths
