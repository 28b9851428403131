import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NLPCOURSE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path / "tiktoken"))
    monkeypatch.delenv("NLPCOURSE_OFFLINE", raising=False)
    return tmp_path / "cache"


class Handler(BaseHTTPRequestHandler):
    """Serves `server.content`. Each reply is cut after the next of `server.cuts` bytes.

    Before that it gives each of `server.mishaps`, a status with its headers and body, once.
    """

    def do_GET(self):
        server = self.server
        first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
        server.starts.append(first)
        body = server.content[first : last + 1] if server.status == 206 else server.content
        status, headers, body = (
            server.mishaps.pop(0) if server.mishaps else (server.status, {}, body)
        )
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: server.cuts.pop(0)] if server.cuts else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.content, server.status, server.cuts, server.starts = b"", 206, [], []
        server.mishaps = []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
