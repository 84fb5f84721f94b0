"""Learned state, as plain JSON."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

# A time before all others, since JSON has no infinity.
NEVER = -1e12


class Saved:
    """An object whose attributes named in `SAVED` outlive a restart.

    The names are the stored keys, so they must never change. Each attribute is plain data,
    another `Saved`, or a dict of those.
    """

    SAVED: ClassVar[tuple[str, ...]] = ()

    def to_state(self) -> dict[str, Any]:
        """Return plain data for `restore`, which shares nothing with this object."""
        return {name: _plain(getattr(self, name)) for name in self.SAVED}

    def restore(self, state: Mapping[str, Any]) -> None:
        """Take up a saved state. What it lacks stays as it is, and what we lack is dropped."""
        for name in state.keys() & self.SAVED:
            current, saved = getattr(self, name), state[name]
            if isinstance(current, Saved):
                current.restore(saved)
            elif isinstance(current, dict):
                for key in current.keys() & saved.keys():
                    current[key].restore(saved[key])
            else:
                setattr(self, name, _plain(saved))


def untracked(rows: Iterable[Iterable[float]]) -> list[tuple[float, ...]]:
    """Return rows as tuples of numbers, which need no copying and no garbage collection."""
    return list(map(tuple, rows))


def _plain(value: Any) -> Any:
    if isinstance(value, Saved):
        return value.to_state()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value] if value and type(value[0]) is list else value[:]
    return value
