"""Headless Chromium, driven over its DevTools pipe with real mouse and keyboard input."""

import itertools
import json
import os
import subprocess

FLAGS = (
    *("--headless", "--disable-gpu", "--no-first-run", "--remote-debugging-pipe", "--window-size=1400,1000"),
    *("--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"),
    "--host-resolver-rules=MAP * ~NOTFOUND",
)


class Browser:
    def __init__(self, executable, profile):
        as_root = hasattr(os, "geteuid") and os.geteuid() == 0
        command = [executable, *FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * as_root]
        on_pipes = 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1'  # Chromium listens on 3 and answers on 4
        self._process = subprocess.Popen(
            ["sh", "-c", on_pipes, "sh", *command], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._numbers, self._unread, self._session = itertools.count(1), b"", {}
        self.events = []
        page = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", flatten=True, **page)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.send(f"{domain}.enable")

    def close(self):
        self._process.communicate(b'{"id": 0, "method": "Browser.close"}\0')

    def send(self, method, **parameters):
        number = next(self._numbers)
        request = {"id": number, "method": method, "params": parameters, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        self._process.stdin.flush()
        while (message := self._receive()).get("id") != number:
            pass
        assert "error" not in message, message
        return message["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            chunk = self._process.stdout.read1()
            assert chunk, "Chromium has exited"
            self._unread += chunk
        text, _, self._unread = self._unread.partition(b"\0")
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def seen(self, *methods):
        return [event["params"] for event in self.events if event["method"] in methods]

    def open(self, path):
        self.events.clear()
        self.send("Page.navigate", url=path.as_uri())
        while not self.seen("Page.loadEventFired"):
            self._receive()
        self.settle()

    def evaluate(self, expression):
        answer = self.send("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def settle(self):
        self.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def each(self, selector, expression="e.textContent"):
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(e => {expression})")

    def centre(self, selector):
        return self.evaluate(f"""{{
            const element = document.querySelector({json.dumps(selector)});
            element.scrollIntoView({{block: "nearest"}});
            const box = element.getBoundingClientRect();
            ({{x: box.x + box.width / 2, y: box.y + box.height / 2}}) }}""")

    def click(self, selector, drag_down=0):
        start = self.centre(selector)
        end = {**start, "y": start["y"] + drag_down}
        for kind, point in (("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)):
            self.send("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **point)
        self.settle()

    def type(self, selector, text):
        self.click(selector)
        self.send("Input.insertText", text=text)
        self.settle()
