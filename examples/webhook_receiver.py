"""Prints each video that framegrep finishes, after checking who says so.

export FRAMEGREP_WEBHOOK=http://127.0.0.1:8090/ FRAMEGREP_WEBHOOK_SECRET=$(openssl rand -hex 32)
python webhook_receiver.py 8090 &
framegrep index news.mp4
"""

import json
import os
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

import framegrep

SECRET = os.environ["FRAMEGREP_WEBHOOK_SECRET"]
MAX_BYTES = 1 << 20


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(min(int(self.headers.get("Content-Length", 0)), MAX_BYTES))
        signed = framegrep.verify_webhook(SECRET, body, self.headers.get("Framegrep-Signature", ""))
        if signed:
            event = json.loads(body)
            print(event["state"], json.dumps(event["path"]), event["lines"], flush=True)
        self.send_response(204 if signed else 401)
        self.end_headers()


if __name__ == "__main__":
    with HTTPServer(("127.0.0.1", int(sys.argv[1])), Receiver) as server:
        print("listening on port", server.server_port, flush=True)
        server.serve_forever()
