"""The status of sites and jobs, and the messages that jobs send."""

import json
import socket
import sqlite3
from contextlib import closing
from email import message_from_bytes, policy

import pytest
import typer
from aiosmtpd.controller import Controller
from parsel import Selector

from sitemine.cli import app
from sitemine.user_files import jobs
from tests.support.nights import BAD_NIGHT, crawl_nights, jug, shop
from tests.support.server import Reply


def test_a_site_that_failed_never_looks_quiet(work, serve):
    changed, down, quiet = (serve(shop()) for _ in range(3))
    crawl_nights(work, changed, BAD_NIGHT)
    crawl_nights(work, quiet, {})
    crawl_nights(work, down)
    down.stop()
    work.sitemine("crawl", down.url, "-s", "RETRY_TIMES=0", status=1)

    rows = work.json("status")["sites"]
    assert [(r["site"], r["state"], r["signals"], r["new_errors"]) for r in rows] == [
        (f"{down.url}/", "failed", 0, 0),
        (f"{changed.url}/", "ok", 2, 2),
        (f"{quiet.url}/", "ok", 0, 0),
    ]
    assert all(row["last_success"] for row in rows)
    work.sitemine("status", "--fail-on", "failed", status=4)
    work.sitemine("status", "--fail-on", "outage,overdue")
    assert "failed" in work.sitemine("changes", "--site", "all").stdout
    work.sitemine("report", "--site", "all", "--out", "out")
    first = Selector((work.folder / "out" / "index.html").read_text()).css("tbody tr")[0]
    assert f"{down.url}/" in first.css(".eyebrow::text").getall()
    assert first.css(".warning::text").get() == "failed"


def test_a_missed_run_is_overdue(work, serve):
    work.write("jobs.toml", f'[jobs.shop]\ncron = "@daily"\nurl = "{serve(shop()).url}"')
    for _ in range(3):
        work.sitemine("schedule", "jobs.toml", "--once")
    assert "overdue" not in work.sitemine("status").stdout
    with closing(sqlite3.connect(work.db)) as connection, connection:
        connection.execute("UPDATE job_runs SET due_again_at = '2020-01-04T00:00:00Z'")
        nightly = "'2020-01-0' || snapshot || 'T00:00:00Z'"
        connection.execute(f"UPDATE snapshot_stats SET started_at = {nightly}")
    assert [line.split()[0] for line in work.sitemine("status").stdout.splitlines()] == [
        "overdue"
    ] * 2


@pytest.fixture
def hook(serve):
    """A webhook's server, with the messages that it has taken."""
    server = serve()
    server.heard, server.is_up = [], True

    def take(handler):
        server.heard += [json.loads(handler.body)] * server.is_up
        return Reply("", 200 if server.is_up else 503)

    server.routes["/s3cret"] = take
    server.address = f"json://{server.url.removeprefix('http://')}/s3cret"
    return server


def job(work, site, *lines):
    keys = (f'url = "{site.url}"', 'extract = {price = ".price"}', *lines)
    work.write("jobs.toml", "\n".join(("[jobs.shop]", *keys)))
    return lambda **options: work.sitemine("schedule", "jobs.toml", "--once", **options)


def test_only_a_bad_night_sends_a_message_and_crawled_text_is_no_markup(work, serve, hook):
    site = serve(shop())
    run = job(work, site, 'notify = "${HOOK}"')
    for _ in range(2):
        run(env={"HOOK": hook.address})
    assert not hook.heard
    site.routes |= BAD_NIGHT | {
        "/jug": jug("31 @everyone &lt;!channel&gt; [*a*](http://evil.test)")
    }
    run(env={"HOOK": hook.address})
    [message] = hook.heard
    assert message["title"] == "sitemine: shop: 3 pages changed"
    firing, glazing, price, report = message["message"].splitlines()
    assert firing == f"status 200 → 500: {site.url}/firing"
    assert glazing == f"status 200 → 404: {site.url}/glazing"
    assert price.startswith("price £24 → £31 ")
    assert not any(mark in price for mark in ("@", "<", "[", "*", "evil.test"))
    assert report == f"Report: {(work.folder / 'reports/shop/index.html').resolve()}"


def test_a_message_waits_for_a_receiver_that_is_down(work, serve, hook):
    site = serve(shop())
    run = job(work, site, f'notify = ["{hook.address}"]')
    run()
    hook.is_up = False
    site.routes["/jug"] = jug(31)
    said = run().stderr
    assert "will be sent again" in said
    assert "s3cret" not in said
    assert b"s3cret" not in work.db.read_bytes()
    hook.is_up = True
    for _ in range(2):
        run()
    assert ["£31" in message["message"] for message in hook.heard] == [True]


def test_a_private_snapshots_text_is_not_quoted(work, serve, hook):
    site = serve(shop())
    run = job(work, site, f'notify = "{hook.address}"', 'cookie = "member=yes1234567"')
    run()
    site.routes["/jug"] = jug(31)
    run()
    assert hook.heard[0]["message"].startswith(f"price changed: {site.url}/jug")
    assert "£" not in hook.heard[0]["message"]


def test_a_failure_and_the_recovery_are_mailed(work, serve):
    subjects = []

    class Inbox:
        async def handle_DATA(self, server, session, envelope):  # noqa: N802
            subjects.append(message_from_bytes(envelope.content, policy=policy.default)["Subject"])
            return "250 OK"

    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    mail = Controller(Inbox(), hostname="127.0.0.1", port=port, server_hostname="mail.test")
    mail.start()
    try:
        site = serve(shop())
        address = f"mailto://127.0.0.1:{port}?from=crawler@mail.test&to=owner@mail.test"
        run = job(work, site, f'notify = "{address}"', 'notify_on = ["failure", "recovery"]')
        run()
        site.routes = {}
        run(status=1)
        site.routes = shop() | {"/jug": jug(31)}
        run()
        site.routes |= BAD_NIGHT
        run()
    finally:
        mail.stop()
    assert subjects == ["sitemine: shop: failed", "sitemine: shop: works again, 1 page changed"]


def test_a_bad_receiver_is_refused_before_any_crawl_and_not_shown(work, serve):
    said = job(work, serve(shop()), 'notify = "pigeon://s3cret"')(status=2).stderr
    assert "URL 1 of notify" in said
    assert "s3cret" not in said
    assert not work.db.exists()


def test_a_job_takes_every_option_of_run(work):
    options = typer.main.get_command(app).commands["run"].params
    names = {max(option.opts, key=len).strip("-").replace("-", "_") for option in options}
    work.write("jobs.toml", '[jobs.a]\nurl = "example.org"\nresources = false\nmax_depth = 2')
    [job] = jobs.read_jobs(work.folder / "jobs.toml").jobs
    assert {"--no-resources", "--max-depth=2"} <= set(job.command)
    assert names - {"db", "set"} <= jobs._OF_CRAWL.keys()
