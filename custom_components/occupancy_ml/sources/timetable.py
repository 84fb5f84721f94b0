"""The current or next event of a calendar or a schedule helper."""

from datetime import datetime

from homeassistant.const import STATE_OFF
from homeassistant.core import State
from homeassistant.util import dt as dt_util

from ..core.observations import Period

# A schedule helper tells when its next block starts, and not when it ends.
ASSUMED_BLOCK_S = 3600


def event_of(state: State | None) -> Period | None:
    """Return the event that an entity shows in its attributes."""
    if state is None:
        return None
    attributes = state.attributes
    if "start_time" in attributes and "end_time" in attributes:
        return Period(_local_time(attributes["start_time"]), _local_time(attributes["end_time"]))
    if state.state == STATE_OFF and isinstance(start := attributes.get("next_event"), datetime):
        return Period(start.timestamp(), start.timestamp() + ASSUMED_BLOCK_S)
    return None


def _local_time(text: str) -> float:
    return dt_util.as_utc(dt_util.parse_datetime(text, raise_on_error=True)).timestamp()
