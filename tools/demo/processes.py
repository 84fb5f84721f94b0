"""Starting programs, and waiting for things."""

import asyncio
import os
import socket
import subprocess
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

LOOPBACK = "127.0.0.1"
STOP_TIMEOUT_S = 60
POLL_S = 0.1

Result = TypeVar("Result")


def free_port(preferred: int = 0) -> int:
    """Return a free port on loopback: the preferred one, if it is."""
    with suppress(OSError), socket.create_server((LOOPBACK, preferred)) as server:
        return int(server.getsockname()[1])
    with socket.create_server((LOOPBACK, 0)) as server:
        return int(server.getsockname()[1])


async def until(probe: Callable[[], Awaitable[Result | None]], within_s: float = 30) -> Result:
    """Poll until the probe returns something true, and return that."""
    async with asyncio.timeout(within_s):
        while not (result := await probe()):  # noqa: ASYNC110 - another process has no event
            await asyncio.sleep(POLL_S)
    return result


class Program:
    """A program whose output goes to a file."""

    def __init__(
        self, log: Path, *command: str | Path, environment: Mapping[str, str] | None = None
    ) -> None:
        self.log, self._command = log, command
        self._environment = os.environ | dict(environment or {})
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int:
        """The process id of the running program."""
        if self._process is None or self._process.poll() is not None:
            raise RuntimeError(
                f"{self._command[0]} is not running:\n{self.log.read_text()[-3000:]}"
            )
        return self._process.pid

    def start(self) -> None:
        """Start it."""
        with self.log.open("ab") as log:
            self._process = subprocess.Popen(
                self._command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                env=self._environment,
            )

    def stop(self) -> None:
        """Ask it to stop, and wait until it has."""
        if self._process is not None:
            self._process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(STOP_TIMEOUT_S)
            self.kill()

    def kill(self) -> None:
        """End it with no warning, as a power cut would."""
        if self._process is not None:
            self._process.kill()
            self._process.wait()

    async def wait_for_port(self, port: int, within_s: float = 120) -> None:
        """Wait until it accepts connections."""

        async def accepts() -> bool:
            pid = self.pid
            with suppress(OSError), socket.create_connection((LOOPBACK, port)):
                return bool(pid)
            return False

        await until(accepts, within_s)
