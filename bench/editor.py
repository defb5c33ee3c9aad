"""The editor's server, called over a bare socket so that the client adds little to a time."""

import json
import socket
import struct
import subprocess
import time
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from bench.measure import SARTOR


class Editor:
    def __init__(self, folder: Path) -> None:
        words = [str(SARTOR), "edit", str(folder), "--no-open", "--port", "0", "--quiet"]
        self.process = subprocess.Popen(words, stdout=subprocess.PIPE, text=True)
        assert self.process.stdout
        self.url = urlsplit(self.process.stdout.readline().strip())
        self.socket = socket.create_connection((self.url.hostname, self.url.port or 0))
        self.answers = self.socket.makefile("rb")

    def __enter__(self) -> "Editor":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()

    def exchange(self, route: str, *blobs: bytes, **fields: object) -> tuple[Any, float]:
        """The answer's JSON, and the seconds from sending to its last byte."""
        parts = [json.dumps(fields).encode(), *blobs]
        body = b"".join(struct.pack("<I", len(part)) + part for part in parts)
        head = f"POST /api/{route}?{self.url.query} HTTP/1.1\r\nHost: {self.url.netloc}\r\n"
        request = f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body
        start = time.perf_counter()
        self.socket.sendall(request)
        size = 0
        while line := self.answers.readline().strip():
            if line.startswith(b"Content-Length:"):
                size = int(line.split()[1])
        message = self.answers.read(size)
        seconds = time.perf_counter() - start
        end = 4 + struct.unpack_from("<I", message)[0]
        answer = json.loads(message[4:end])
        if "error" in answer:
            raise RuntimeError(f"{route}: {answer['error']}")
        return answer, seconds

    def call(self, route: str, *blobs: bytes, **fields: object) -> Any:
        return self.exchange(route, *blobs, **fields)[0]

    def time(self, route: str, *blobs: bytes, **fields: object) -> float:
        return self.exchange(route, *blobs, **fields)[1]
