"""A static host on loopback, which can be told to answer a path wrongly."""

import contextlib
import hashlib
import http.server
import ssl
import subprocess
import threading
from urllib.parse import unquote, urlsplit

PATIENCE = 30  # Seconds after which a stalling or endless answer ends by itself.


def reply(request, body=b"", code=200, length=None, **headers):
    request.server.answers.append((request.route, code))
    request.send_response(code)
    request.send_header("Content-Length", len(body) if length is None else length)
    for name, value in headers.items():
        request.send_header(name.replace("_", "-"), value)
    request.end_headers()
    request.wfile.write(body)


def serve(request, body):
    if body is None:
        return reply(request, b"no such file", 404)
    tag = f'"{hashlib.sha256(body).hexdigest()}"'
    if request.headers["If-None-Match"] == tag:
        return reply(request, code=304, ETag=tag)
    return reply(request, body, ETag=tag)


def status(code, **headers):
    return lambda request, body: reply(request, code=code, **headers)


def other(content):
    return lambda request, body: reply(request, content)


def wrong(request, body):
    reply(request, body[:-1] + bytes([body[-1] ^ 1]))


def cut(request, body):
    reply(request, body[: len(body) // 2], length=len(body))
    request.close_connection = True


def silent(request, body):
    request.server.closing.wait(PATIENCE)


def stall(request, body):
    cut(request, body)
    silent(request, body)


def endless(chunk=65536, pause=0):
    def answer(request, body):
        request.send_response(200)
        request.end_headers()
        request.close_connection = True
        while not request.server.closing.wait(pause):
            request.wfile.write(b" " * chunk)

    return answer


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.route = unquote(urlsplit(self.path).path).lstrip("/")
        self.server.requests.append((self.path, self.headers))
        path = self.server.folder / self.route
        plan = self.server.plans.get(self.route, [serve])
        answer = plan.pop(0) if len(plan) > 1 else plan[0]
        answer(self, path.read_bytes() if path.is_file() else None)

    def log_message(self, *arguments):
        pass


class PlainHandler(http.server.SimpleHTTPRequestHandler):
    """Python's own file server, which has dates and no ETags."""

    def __init__(self, request, address, server):
        super().__init__(request, address, server, directory=server.folder)

    def log_request(self, code, size=None):
        self.server.answers.append((self.path.lstrip("/"), int(code)))


class Host(http.server.ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, folder, handler, context):
        super().__init__(("127.0.0.1", 0), handler)
        self.folder, self.plans, self.requests, self.answers = folder, {}, [], []
        self.closing = threading.Event()
        self.url = f"{'https' if context else 'http'}://127.0.0.1:{self.server_port}"
        if context:
            self.socket = context.wrap_socket(self.socket, server_side=True)

    def plan(self, route, *answers):
        """The answers to successive requests. The last one repeats."""
        self.plans[route] = list(answers)

    def take_answers(self):
        answers, self.answers = self.answers, []
        return sorted(answers)

    def hang_up(self):
        """Closes every connection unanswered, but keeps the port from other programs."""
        self.verify_request = lambda request, address: False

    def handle_error(self, request, address):
        """A client that has had enough just closes the connection."""


@contextlib.contextmanager
def hosting(folder, handler=Handler, context=None):
    with Host(folder, handler, context) as host:
        threading.Thread(target=host.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield host
        finally:
            host.closing.set()
            host.shutdown()


def certify(folder):
    """A server's TLS context, and the path of its self-signed certificate."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    words = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2".split()
    names = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-keyout", key, "-out", certificate]
    subprocess.run([*words, *names, *files], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context, certificate
