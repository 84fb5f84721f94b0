"""The `occupancy-ml` command."""

import argparse
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import NoReturn

from occupancy_ml.errors import OccupancyError

from .commands import replay

PROGRAM = "occupancy-ml"
# Each has `add_arguments(parser)`, and `run(arguments)`, which returns notes for the user.
COMMANDS = {"replay": replay}

EXIT_FAILED = 1
EXIT_USAGE = 2
EXIT_INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(EXIT_USAGE, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a subcommand, and return the exit status."""
    parser = _Parser(prog=PROGRAM, description="Occupancy and air quality from sensor recordings.")
    parser.add_argument("--version", action="version", version=version(PROGRAM))
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, command in COMMANDS.items():
        summary = command.__doc__
        command.add_arguments(subparsers.add_parser(name, help=summary, description=summary))
    arguments = parser.parse_args(argv)
    try:
        for note in COMMANDS[arguments.command].run(arguments):
            _say(note)
    except OccupancyError as error:
        _say(error)
        return EXIT_FAILED
    except OSError as error:
        _say(f"{error.filename}: {error.strerror}" if error.filename else error)
        return EXIT_FAILED
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    return 0


def _say(message: object) -> None:
    print(f"{PROGRAM}: {message}", file=sys.stderr)
