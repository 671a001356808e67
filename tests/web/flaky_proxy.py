"""A loopback proxy that loses data as a bad network does: without closing anything."""

import contextlib
import select
import socket
import socketserver
import threading
from urllib.parse import urlsplit


class FlakyProxy(socketserver.ThreadingTCPServer):
    def __init__(self, site):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.site_port = urlsplit(site).port
        self.address = f"http://127.0.0.1:{self.server_address[1]}"
        self.silent = False  # a connection that is used meanwhile stays silent for good
        self.stalls_moves = False
        self.loses_next_reply_to = None  # the end of a path
        self.stalled = []  # the requests that were held back
        self.stopping = threading.Event()


class _Connection(socketserver.BaseRequestHandler):
    passes_requests = True
    passes_replies = True

    def handle(self):
        with socket.create_connection(("127.0.0.1", self.server.site_port)) as site, contextlib.suppress(OSError):
            ends = [self.request, site]
            while not self.server.stopping.is_set():
                for end in select.select(ends, [], [], 0.1)[0]:
                    data = end.recv(65536)
                    self._choose_what_passes(data)
                    if not data and end is site and not self.passes_replies:
                        ends.remove(site)  # that the site has hung up is lost too
                    elif not data:
                        return
                    elif end is site and self.passes_replies:
                        self.request.sendall(data)
                    elif end is self.request and self.passes_requests:
                        site.sendall(data)

    def _choose_what_passes(self, data):
        proxy = self.server
        if proxy.silent:
            self.passes_requests = self.passes_replies = False
        elif proxy.stalls_moves and b"/move HTTP/" in data:
            self.passes_requests = self.passes_replies = False
            proxy.stalled.append(data)
        elif proxy.loses_next_reply_to and f"{proxy.loses_next_reply_to} HTTP/".encode() in data:
            self.passes_replies = False
            proxy.loses_next_reply_to = None


@contextlib.contextmanager
def flaky_proxy(site):
    with FlakyProxy(site) as proxy:
        threading.Thread(target=proxy.serve_forever).start()
        try:
            yield proxy
        finally:
            proxy.stopping.set()
            proxy.shutdown()
