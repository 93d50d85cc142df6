"""TVM in a worker process, which is replaced when it crashes or hangs."""

from __future__ import annotations

import subprocess
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

from tvm_compat.errors import InputError

from .case import Case

WORKER = Path(__file__).with_name("worker.py")
_STARTUP_SECONDS = 300


class Compiler:
    def __init__(self, python: str, timeout: float, worker: Path = WORKER) -> None:
        self._command, self.timeout = [python, "-P", str(worker)], timeout
        self._start()

    @property
    def target(self) -> str:
        return "relax@" + ".".join(self.version.split(".")[:2])

    def run(self, case: Case) -> list[Any] | str:
        """The outputs, or what went wrong."""
        try:
            self._pipe.send((case.model.SerializeToString(), case.feeds))
            if self._pipe.poll(self.timeout):
                return self._pipe.recv()
            failure = f"hang: no answer in {self.timeout:g} s"
        except (EOFError, OSError):
            failure = f"crash: the worker ended with status {self._process.wait()}"
        self.restart()
        return failure

    def restart(self) -> None:
        self.close()
        self._start()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._pipe.close()

    def _start(self) -> None:
        self._pipe, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [*self._command, str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        try:
            if not self._pipe.poll(_STARTUP_SECONDS):
                raise EOFError
            self.version: str = self._pipe.recv()
        except EOFError:
            self.close()
            raise InputError(f"{self._command[0]} cannot import tvm and onnx; install the `live` extra") from None
