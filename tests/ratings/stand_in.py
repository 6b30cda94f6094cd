"""A stand-in for the online sites, on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl


@contextmanager
def stand_in():
    """`replies` has, by path, a JSON value or (status, body, headers). `asked` notes the requests."""
    replies, asked = {}, []

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            form = dict(parse_qsl(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()))
            asked.append((self.command, self.path, self.headers, form))
            reply = replies.get(self.path, (404, "<html>Not found</html>"))
            if isinstance(reply, threading.Event):
                reply.wait(5)
                return
            status, body, *headers = reply if isinstance(reply, tuple) else (200, json.dumps(reply))
            self.send_response(status)
            for name, value in headers:
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode())

        do_GET = do_POST = do_DELETE = answer  # noqa: N815

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.replies, server.asked, server.url = replies, asked, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
