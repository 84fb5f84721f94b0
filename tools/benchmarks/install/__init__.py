"""Installs the last commit as its users do. It needs the package index."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ...demo.home_assistant import CHECKOUT
from ..figures import Figure
from . import command_line, integration
from .programs import passes, shell


def run(_data: Path | None) -> list[Figure]:
    """Install the integration and the command line in every way that the docs offer."""
    with TemporaryDirectory(prefix="occupancy-ml-install-") as name:
        folder, clone = Path(name), Path(name, "clone")
        shell("git", "clone", CHECKOUT, clone)
        checks = integration.checks(clone, folder) | command_line.checks(clone, folder)
        return [Figure(name, passes(check), at_least=1) for name, check in checks.items()]
