"""Drives headless Chromium over its DevTools pipe, which needs no port and no library."""

import base64
import functools
import json
import os
import select
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import IO, Any

# Seconds. A software adapter on a busy machine compiles slowly.
TIMEOUT = 180.0

# Without any one of the last three, drawing loses the device.
WEBGPU = (
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-angle=swiftshader",
)
ISOLATED = (
    "--headless",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
)
# What a page should say, and the script that makes a browser deserve it.
WITHOUT_WEBGPU = {
    "found no GPU": "GPU.prototype.requestAdapter = async () => null",
    "does not have it": "delete Navigator.prototype.gpu",
}


def require(holds: bool, claim: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {claim}")
    print(f"ok: {claim}")


class Page:
    """One tab. `problems` gathers its exceptions, errors and warnings."""

    def __init__(self, commands: IO[bytes], replies: IO[bytes]) -> None:
        self.problems: list[str] = []
        self.expects_problems = False
        self.timeout = TIMEOUT
        self._commands, self._replies = commands, replies
        self._unread = b""
        self._calls = 0
        self._session: dict[str, str] = {}
        tab = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **tab)
        for domain in ("Page", "Runtime", "Log"):
            self.call(f"{domain}.enable")

    def call(self, method: str, **params: object) -> Any:
        self._calls += 1
        command = {"id": self._calls, "method": method, "params": params}
        self._commands.write(json.dumps(command | self._session).encode() + b"\0")
        self._commands.flush()
        deadline = time.monotonic() + self.timeout
        while (message := self._receive(deadline)).get("id") != self._calls:
            self._note(message.get("method"), message.get("params"))
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def open(self, url: str) -> None:
        self.call("Page.navigate", url=url)
        self.wait_for(
            f"location.href == {json.dumps(url)} && document.readyState == 'complete'"
        )

    def evaluate(self, expression: str) -> Any:
        reply = self.call(
            "Runtime.evaluate",
            expression=expression,
            awaitPromise=True,
            returnByValue=True,
        )
        if "exceptionDetails" in reply:
            raise RuntimeError(
                reply["exceptionDetails"]["exception"].get("description", reply)
            )
        return reply["result"].get("value")

    def wait_for(self, expression: str) -> Any:
        """The expression's first truthy value. An unexpected problem ends the wait."""
        deadline = time.monotonic() + self.timeout
        while not (value := self.evaluate(expression)):
            is_broken = self.problems and not self.expects_problems
            if is_broken or time.monotonic() > deadline:
                raise RuntimeError(f"`{expression}` never held: {self.problems}")
            time.sleep(0.25)
        return value

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def _receive(self, deadline: float) -> Any:
        while b"\0" not in self._unread:
            patience = max(0.0, deadline - time.monotonic())
            if not select.select([self._replies], [], [], patience)[0]:
                raise TimeoutError("Chromium did not answer")
            if not (chunk := os.read(self._replies.fileno(), 1 << 20)):
                raise RuntimeError("Chromium has exited")
            self._unread += chunk
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)

    def _note(self, event: str | None, params: Any) -> None:
        serious = ("error", "warning")
        if event == "Runtime.exceptionThrown":
            self.problems.append(str(params["exceptionDetails"]))
        elif event == "Runtime.consoleAPICalled" and params["type"] in serious:
            self.problems.append(str(params["args"]))
        elif event == "Log.entryAdded" and params["entry"]["level"] in serious:
            self.problems.append(params["entry"]["text"])


@contextmanager
def launch(flags: Sequence[str]) -> Iterator[Page]:
    """A blank tab in a browser with a fresh profile."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = ["chromium", *ISOLATED, *flags, f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")
        # Chromium reads commands from descriptor 3, and replies on 4.
        redirect = 'exec "$@" --remote-debugging-pipe 3<&0 4>&1 </dev/null >&2'
        log = Path(profile, "stderr.log")
        with (
            log.open("wb") as stderr,
            subprocess.Popen(
                ["sh", "-c", redirect, "sh", *command],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                start_new_session=True,
            ) as browser,
        ):
            assert browser.stdin and browser.stdout
            try:
                yield Page(browser.stdin, browser.stdout)
            except (OSError, RuntimeError):
                print(log.read_text(errors="replace")[-2000:])
                raise
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(browser.pid, signal.SIGKILL)


class QuietHandler(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        # With these, a page's clock is good to 5 µs, and not to 100.
        self.send_header("Cross-Origin-Opener-Policy", "same-origin")
        self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def serve(directory: Path) -> Iterator[str]:
    """The directory's URL on the loopback address, which WebGPU counts as secure."""
    handler = functools.partial(QuietHandler, directory=str(directory))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
