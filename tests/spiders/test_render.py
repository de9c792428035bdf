import pytest

from tests.support import needs
from tests.support.server import Reply, page, redirect

SHELL = '<title>App</title><div id="app"></div><script src="/app.js"></script>'
APP = """
fetch("/api" + location.pathname).then(reply => reply.text())
  .then(html => { app.innerHTML = html });
"""


def site():
    return {
        "/": SHELL,
        "/tea": SHELL,
        "/app.js": Reply(APP, type="text/javascript"),
        "/api/": Reply('<p>Welcome to the café.</p><a href="/tea">Tea</a>'),
        "/api/tea": Reply("<p>Green tea is steamed.</p>"),
    }


@pytest.fixture
def render(work):
    needs.program("chromium", "chromium-browser", "google-chrome")
    return lambda *arguments: work.sitemine(
        "crawl", *arguments, "--render", env={"PYTHONWARNINGS": ""}
    )


def test_a_shell_is_named_with_its_cure_and_then_rendered(work, serve, render):
    server = serve(site())
    assert "--render" in work.sitemine("crawl", server.url).stderr
    assert work.mapping("SELECT url, note FROM pages") == {"/": "needs-scripts"}
    render(server.url)
    assert work.mapping("SELECT url, text FROM pages") == {
        "/": "Welcome to the café.\nTea",
        "/tea": "Green tea is steamed.",
    }
    assert server.paths.count("/app.js") == 1


def test_scripts_are_held_to_the_rules(work, serve, render):
    """The second server is ours too, but `localhost` is a name that the user did not give."""
    other = serve({"/": page("Secret")})
    private = other.url.replace("127.0.0.1", "localhost")
    attempts = f"""fetch("{private}/"); fetch("/hop"); fetch("/barred");
    fetch("/form", {{method: "POST"}});
    new WebSocket("{private.replace("http", "ws")}/"); new Image().src = "{other.url}/pixel";"""
    server = serve(
        {
            "/robots.txt": Reply("User-agent: *\nDisallow: /barred"),
            "/": page("Home", "/leave", body=f"<script>{attempts}</script>"),
            "/hop": redirect(f"{private}/"),
            "/leave": f'<script>location = "{other.url}/"</script>',
        }
    )
    render(server.url)
    assert other.seen == []
    assert "/barred" not in server.paths
    assert "/form" not in server.paths
    assert work.rows("SELECT redirect_to FROM pages WHERE url LIKE '%leave'") == [("/",)]
    assert work.skipped == {"/": "out-of-scope"}


def test_a_script_that_never_ends_is_too_slow(work, serve, render):
    server = serve({"/": page("Home", "/spin"), "/spin": "<script>for (;;);</script>"})
    render(server.url, "-s", "DOWNLOAD_TIMEOUT=3")
    assert work.skipped == {"/spin": "too-slow"}


def test_a_page_that_a_timer_fills_is_waited_for(work, serve, render):
    script = """setTimeout(() => { document.body.innerHTML = '<a href="/void">Late</a>' }, 1500)"""
    server = serve({"/": f"<body><script>{script}</script>", "/void": "<script>0</script>"})
    said = render(server.url).stderr
    assert work.mapping("SELECT url, text FROM pages") == {"/": "Late", "/void": ""}
    assert "stayed empty" in said


def test_a_missing_browser_is_explained(work, serve):
    done = work.sitemine(
        "crawl", serve().url, "--render", "-s", "SITEMINE_CHROMIUM=nowhere", status=2
    )
    assert "nowhere is not a program" in done.stderr


def test_the_mode_that_windows_uses(work, serve, render):
    render(serve(site()).url, "-s", "_PLAYWRIGHT_THREADED_LOOP=True")
    assert work.mapping("SELECT url, text FROM pages")["/tea"] == "Green tea is steamed."


@pytest.mark.parametrize("mark", ["#/", "#!/"])
def test_routes_are_pages(work, serve, render, mark):
    shell = f"""<title>App</title><nav><a href="{mark}tea">Tea</a></nav>
    <main id="view"></main><script>
    const pages = {{"tea/green": "Steamed.",
      tea: 'Tea is steeped. <a href="{mark}tea/green">Green</a>'}};
    view.innerHTML = "<p>" + (pages[location.hash.replace("{mark}", "")] || "Welcome.");</script>"""
    server = serve({"/": shell})
    render(server.url)
    assert work.mapping("SELECT url, text FROM pages") == {
        "/": "Welcome.",
        f"/{mark}tea": "Tea is steeped. Green",
        f"/{mark}tea/green": "Steamed.",
    }
    assert work.json("map")["root"]["page_count"] == 3
    assert work.sitemine("map", "--format", "xml").stdout.count("<loc>") == 1
    work.sitemine("audit", "--fail-on", "error,orphan,dead-fragment")
    assert not any("#" in path for path in server.paths)
    work.sitemine("crawl", server.url, "--accept")
    assert set(work.skipped.values()) == {"needs-render"}
