"""Output files that appear whole or not at all, and never in place of an input."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from .recording import FileError


def check_distinct(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse an output that is an input or another output, under whatever name."""
    taken = [path for path in inputs if path]
    for output in filter(None, outputs):
        for other in taken:
            both_exist = output.exists() and other.exists()
            if output.samefile(other) if both_exist else output.resolve() == other.resolve():
                raise FileError(output, f"would overwrite {other}; choose another name")
        taken.append(output)


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which replaces `path` if the block succeeds."""
    if path.exists() and not path.is_file():
        yield path  # a pipe or a device, such as /dev/stdout, must not be replaced
        return
    target = path.resolve()
    try:
        folder = TemporaryDirectory(prefix=".occupancy-ml-", dir=target.parent)
    except OSError as error:
        raise FileError(path, f"cannot write in its folder: {error.strerror}") from None
    with folder:
        draft = Path(folder.name, path.name)
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
