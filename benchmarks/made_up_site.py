"""A site of any size on loopback, in a process of its own so that it costs the crawl nothing."""

import asyncio
import multiprocessing
import random
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_WORDS = [
    "".join(random.Random(n).choices("bdfgklmnprstvaeiou", k=3 + n % 7)) for n in range(20_000)
]
_MENU = "".join(f'<li><a href="/page/{n}">Part {n}</a></li>' for n in range(1, 11))


def page(number: int, size: int) -> str:
    """About 3 kB: a menu, ten pages below it, five others, and 300 words."""
    chance = random.Random(number)
    below = range(10 * number + 1, min(size, 10 * number + 11))
    links = (*below, *(chance.randrange(size) for _ in range(5)))
    paragraphs = (" ".join(chance.choices(_WORDS, k=60)) for _ in range(5))
    return (
        f"<title>{' '.join(chance.choices(_WORDS, k=4))}</title><nav><ul>{_MENU}</ul></nav><main>"
        + "".join(f"<p>{text}.</p>" for text in paragraphs)
        + "".join(f'<li><a href="/page/{n}">{_WORDS[n % len(_WORDS)]}</a></li>' for n in links)
    )


@contextmanager
def served(size: int, *, latency: float = 0) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0), backlog=256) as listener:
        server = multiprocessing.Process(target=_serve, args=(listener, size, latency), daemon=True)
        server.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/page/0"
        finally:
            server.terminate()


def _serve(listener: socket.socket, size: int, latency: float) -> None:
    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(ConnectionError, asyncio.IncompleteReadError):
            while request := await reader.readuntil(b"\r\n\r\n"):
                name = request.split()[1].removeprefix(b"/page/")
                found = name.isdigit() and int(name) < size
                body = page(int(name), size).encode() if found else b""
                await asyncio.sleep(latency)
                head = b"HTTP/1.1 %d -\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n"
                writer.write(head % (200 if found else 404, len(body)) + body)
        writer.close()

    async def run() -> None:
        await (await asyncio.start_server(answer, sock=listener)).serve_forever()

    asyncio.run(run())
