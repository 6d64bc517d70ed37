"""An OpenAI-compatible server on loopback, which says what a test tells it to."""

import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


class MockEndpoint(ThreadingHTTPServer):
    """`answer` takes a prompt, and returns a text, or a status and headers.

    Like a reasoning model, it answers 400 to a request with an option that is `unsupported`.
    """

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.prompts, self.chats, self.unsupported, self.finish_reason = [], [], [], "stop"
        self.answer = lambda prompt: "50"
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.prompts.append(prompt := body["messages"][-1]["content"])
        self.server.chats.append(body["messages"])
        allowed = (self.path, self.headers["Authorization"]) == (
            "/v1/chat/completions",
            "Bearer secret",
        )
        for name in self.server.unsupported:
            if name in body:
                return self.respond(400, {}, {"error": {"param": name}})
        answer = self.server.answer(prompt) if allowed else (401, {})
        if not isinstance(answer, str):
            return self.respond(*answer, {})
        if body.get("stream"):
            return self.stream(answer)
        choice = {
            "message": {"role": "assistant", "content": answer},
            "finish_reason": self.server.finish_reason,
        }
        return self.respond(200, {}, {"choices": [choice]})

    def stream(self, answer):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        head = {"id": "mock", "object": "chat.completion.chunk", "created": 0, "model": "mock"}
        words = [{"delta": {"content": word}} for word in re.findall(r"\s*\S+", answer)]
        for choice in (*words, {"delta": {}, "finish_reason": "stop"}):
            chunk = json.dumps(head | {"choices": [{"index": 0} | choice]})
            self.wfile.write(f"data: {chunk}\n\n".encode())
        self.wfile.write(b"data: [DONE]\n\n")

    def respond(self, status, headers, body):
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
