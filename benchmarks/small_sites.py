"""Serve thousands of small sites from one thread, each on a loopback port of its own."""

import asyncio
import resource
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def small_sites(count: int, *, pages: int) -> Iterator[list[str]]:
    """Gives their URLs."""
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 65_536), most_files))
    paths = ["/", *(f"/page-{n}" for n in range(1, pages))]
    links = "".join(f'<a href="{path}">{path}</a>' for path in paths)

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        port = writer.get_extra_info("sockname")[1]
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                path = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode()
                text = f"<p>Site {port} keeps its {path} page up to date.</p>" * 20
                body = f"<title>{path} of {port}</title><nav>{links}</nav><main>{text}</main>"
                writer.write(
                    f"HTTP/1.1 {'200 OK' if path in paths else '404 Not Found'}\r\n"
                    f"Content-Type: text/html\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
                )
        writer.close()

    with asyncio.Runner() as runner:
        loop = runner.get_loop()
        servers = [runner.run(asyncio.start_server(answer, "127.0.0.1", 0)) for _ in range(count)]
        thread = threading.Thread(target=loop.run_forever)
        thread.start()
        try:
            yield [f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/" for server in servers]
        finally:
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            for server in servers:
                server.close()
