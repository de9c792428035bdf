"""A loopback web server that serves whatever a test puts in its `routes`."""

import socket
import sys
import threading
import time
import zlib
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    type: str = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)


@dataclass
class Seen:
    path: str
    headers: object
    at: float


def redirect(to, status=301):
    return Reply(status=status, headers={"Location": to})


def with_etag(html):
    """A route that answers 304 when it may."""
    tag = f'"{zlib.crc32(html.encode())}"'

    def answer(handler):
        is_same = handler.headers["If-None-Match"] == tag
        return Reply("" if is_same else html, 304 if is_same else 200, headers={"ETag": tag})

    return answer


def page(title, *links, body="", head=""):
    anchors = "".join(f'<li><a href="{href}">{href}</a></li>' for href in links)
    return f"<html><head><title>{title}</title>{head}</head><body>{body}<ul>{anchors}</ul>"


class Server(ThreadingHTTPServer):
    """A route is HTML, a Reply, or a function of the handler that returns one or writes its own."""

    request_queue_size = 128

    def __init__(self, routes=None, *, ipv6=False, tls=None):
        self.address_family = socket.AF_INET6 if ipv6 else socket.AF_INET
        super().__init__(("::1" if ipv6 else "127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.routes = dict(routes or {})
        self.fallback = Reply("Not here", 404)
        self.seen = []
        self.url = f"http{'s' * bool(tls)}://{'[::1]' if ipv6 else '127.0.0.1'}:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def paths(self):
        return [request.path for request in self.seen]

    def stop(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class Gate:
    """Serves a site slowly. The seed waits for all the workers, so that none comes too late."""

    def __init__(self, server, routes, workers, seconds):
        self.open = self.most_open = 0
        self.by_worker = {}
        self._routes, self._seconds, self._workers = routes, seconds, workers
        self._lock = threading.Lock()
        server.fallback = self

    def __call__(self, handler):
        with self._lock:
            self.by_worker.setdefault(handler.headers["User-Agent"], []).append(handler.path)
            self.open += 1
            self.most_open = max(self.open, self.most_open)
        for _ in range(3000):
            if handler.path != "/" or len(self.by_worker) >= self._workers:
                break
            time.sleep(0.02)
        time.sleep(self._seconds)
        with self._lock:
            self.open -= 1
        return self._routes.get(handler.path, Reply("Not here", 404))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        self.server.seen.append(Seen(self.path, self.headers, time.monotonic()))
        reply = self.server.routes.get(self.path, self.server.fallback)
        if callable(reply):
            reply = reply(self)
        if reply is None:
            self.close_connection = True
            return
        if not isinstance(reply, Reply):
            reply = Reply(reply)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        headers = {"Content-Type": reply.type, "Content-Length": len(body), **reply.headers}
        for name, value in headers.items():
            if value != "":
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_HEAD = do_POST = do_GET  # noqa: N815

    def log_message(self, *args):
        pass
