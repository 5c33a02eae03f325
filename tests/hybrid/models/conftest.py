import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hybrid.models.runtime import forget_failures

COMMIT = "c" * 40


class Hub(BaseHTTPRequestHandler):
    """As much of a model hub as fetching needs. It serves `server.files`, and can stall or drop a connection."""

    def do_GET(self):
        hub, path = self.server, self.path.partition("?")[0]
        hub.asked.append((path, self.headers["Range"]))
        if "/tree/" in path:
            return self.answer(200, json.dumps([listed(*file) for file in hub.files.items()]).encode())
        if path.startswith("/api/"):
            return self.answer(200, json.dumps({"id": "some/model", "sha": COMMIT}).encode())
        if (body := hub.served.get(name := path.rpartition("/")[2], hub.files.get(name))) is None:
            return self.answer(404, b"")
        start = int(self.headers["Range"][6:-1]) if self.headers["Range"] and hub.takes_ranges else 0
        if start >= len(body):
            return self.answer(416, b"")
        return self.answer(206 if start else 200, body[start:])

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: self.server.most])
        if len(body) > self.server.most:
            self.server.flowing.wait(60)

    def log_message(self, *_):
        pass


def listed(name, body):
    lfs = {"oid": hashlib.sha256(body).hexdigest(), "size": len(body), "pointerSize": 1}
    return {"type": "file", "path": name, "size": len(body), "oid": "0" * 40, "lfs": lfs}


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.served, server.asked, server.most, server.takes_ranges = {}, {}, [], 2**40, True
        server.flowing, server.address = threading.Event(), f"http://127.0.0.1:{server.server_port}"
        server.flowing.set()
        for name, value in (("HF_ENDPOINT", server.address), ("HF_HUB_CACHE", tmp_path / "hub")):
            monkeypatch.setenv(name, str(value))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", server.address)
        template = server.address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.flowing.set()
        server.shutdown()


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HYBRID_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(autouse=True)
def no_failure_outlives_its_test():
    yield
    forget_failures()
