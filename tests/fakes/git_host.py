#!/usr/bin/python3
"""Serves the working folder on loopback to those who know USER:PASSWORD, and prints its port."""

import base64
import http.server
import sys


class Handler(http.server.SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        login = base64.b64encode(sys.argv[1].encode()).decode()
        if self.headers["Authorization"] == f"Basic {login}":
            super().do_GET()
            return
        self.send_response(401)
        self.send_header("WWW-Authenticate", 'Basic realm="git"')
        self.end_headers()


server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()
