"""A stand-in for the Hugging Face Hub, on this machine."""

from contextlib import contextmanager
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


@contextmanager
def mock_hub(cache, files, status=404, code="EntryNotFound"):
    """Serves `files` by name, and lists nothing. Yields the environment that points at it."""

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            name = self.path.rpartition("/")[2]
            self.send_response(200 if name in files else status)
            self.send_header("X-Repo-Commit", "c0" * 20)
            self.send_header("ETag", sha256(name.encode()).hexdigest())
            self.send_header("X-Error-Code", "" if name in files else code)
            self.send_header("Content-Length", len(files.get(name, b"")))
            self.end_headers()
            return files.get(name, b"")

        def log_message(self, *_):
            pass

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        Thread(target=hub.serve_forever, daemon=True).start()
        yield {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_CACHE": str(cache)}
        hub.shutdown()
