"""The server for assistants, through the SDK's own client."""

import asyncio
import json

import psycopg
import pytest
from mcp import Client, StdioServerParameters

from sitemine.errors import UsageError
from sitemine.store.backends.protocol import Bounds
from sitemine.store.database import Database
from tests.support.nights import BAD_NIGHT, crawl_nights, framed, jug, shop
from tests.support.workspace import BIN, environment

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT {} FROM n"


def converse(work, talk, *options):
    """`talk` gets a function that calls a tool, and gives its reply or its error's text."""
    arguments = ["mcp", "--db", str(work.db), *options]
    server = StdioServerParameters(command=str(BIN / "sitemine"), args=arguments, env=environment())

    async def run():
        async with Client(server) as client:

            async def ask(tool, **arguments):
                reply = await client.call_tool(tool, arguments)
                text = reply.content[0].text
                return text if reply.is_error else json.loads(text)

            tools = (await client.list_tools()).tools
            assert all(tool.description and tool.annotations.read_only_hint for tool in tools)
            await talk(ask)

    asyncio.run(run())


def test_each_tool_answers_in_pages_and_nothing_is_written(work, serve):
    long = "".join(f"<p>Wedge the clay {n} times before you throw it.</p>" for n in range(400))
    crawl_nights(work, serve(shop() | {"/throwing": framed("Throwing", long)}), BAD_NIGHT)
    pins = work.write("pins.toml", '[titles]\n"/jug" = "Our jug"')
    work.sitemine("map", "--pins", pins, "--max-leaves", 1)
    pins.write_text("This would be an error, if it were read.")
    before = work.db.read_bytes()

    async def talk(ask):
        [site] = (await ask("sites"))["rows"]
        assert (site["state"], site["new_errors"]) == ("ok", 2)
        assert "Our jug" in [row["title"] for row in (await ask("site_map", depth=3))["rows"]]
        assert (await ask("search", query="iron glaze"))["rows"][0]["link"].endswith("/jug")
        first = await ask("page", url="/throwing")
        rest = await ask("page", url=first["url"], offset=first["next_offset"])
        assert first["markdown"].startswith("# Throwing\n")
        assert ((first["markdown"] + rest["markdown"]).count("Wedge"), rest["next_offset"]) == (
            400,
            None,
        )
        assert (await ask("findings"))["rows"][0]["kind"] == "broken-link"
        broken = (await ask("findings", kind="broken-link"))["rows"]
        assert {row["url"].rpartition("/")[2] for row in broken} == {"firing", "glazing"}
        assert (await ask("changes"))["rows"][0]["diff"] == "price: £24 → £31"

        reply = await ask("sql", query=ENDLESS.format("i"), offset=100)
        assert (reply["rows"][0], len(reply["rows"]), reply["next_offset"]) == (
            {"i": 101},
            100,
            200,
        )
        matches = "SELECT count(*) AS n FROM search_index WHERE search_index MATCH 'iron'"
        assert (await ask("sql", query=matches))["rows"][0]["n"]
        assert "findings" in (await ask("sql", query="SELECT * FROM findings"))["note"]
        for query in ("DELETE FROM crawls", "ATTACH 'other.db' AS other", "PRAGMA query_only = 0"):
            assert "Only a query that reads" in await ask("sql", query=query)
        assert "not one of the stored pages" in await ask("page", url="pins.toml")

    converse(work, talk)
    assert work.db.read_bytes() == before


def test_a_private_snapshot_is_served_only_if_asked_for(work, serve):
    server, closed = serve(shop()), serve(shop())
    work.sitemine("crawl", server.url)
    server.routes["/jug"] = jug(more="<p>Members pay half, by the codeword walrus.</p>")
    for url in (server.url, closed.url):
        work.sitemine("crawl", url, "--cookie", "member=1")

    async def public(ask):
        assert [row["site"] for row in (await ask("sites"))["rows"]] == [f"{server.url}/"]
        assert "walrus" not in (await ask("page", url="/jug"))["markdown"]
        assert (await ask("search", query="walrus"))["rows"] == []
        assert (await ask("changes"))["rows"] == []
        assert "Give one of the sites" in await ask("page", url=f"{closed.url}/jug")
        assert "--private" in await ask("sql", query="SELECT text FROM pages")

    async def private(ask):
        assert "walrus" in (await ask("page", url=f"{server.url}/jug"))["markdown"]

    converse(work, public)
    converse(work, private, "--private")


def test_a_bounded_query_stops_at_its_rows_and_its_time(either):
    either.store(shop())
    location = either.db
    if either.postgres_url:
        with Database(location) as database, pytest.raises(UsageError, match="no superuser"):
            database.select("SELECT 1", (), Bounds(1, 1))
        with psycopg.connect(location, autocommit=True) as connection:
            connection.execute("CREATE ROLE assistant LOGIN IN ROLE pg_read_all_data")
        location = f"postgresql://assistant@{location.partition('@')[2]}"
    with Database(location, sealed=True) as database:
        assert database.select(ENDLESS.format("i"), (), Bounds(2, 60)) == (["i"], [(1,), (2,)])
        with pytest.raises(UsageError, match="took over"):
            database.select(ENDLESS.format("max(i)"), (), Bounds(2, 0.1))
