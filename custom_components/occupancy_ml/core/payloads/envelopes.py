"""What each maker wraps around its readings, and when it says that they were taken."""

from collections.abc import Callable
from datetime import datetime
from math import inf
from typing import Any

BACKFILL_KEY = "history"
"""Where Milesight devices resend the records that they could not deliver."""
CLOSED_KEY = "contact"
"""True while a Zigbee2MQTT door or window is closed, where everyone else says open."""

_TIME_KEYS = ("timestamp", "ts", "time", "Time", "received_at", "publishedAt")
# A smaller number is an uptime, or comes from a clock that was never set.
_YEAR_2020_S = 1_577_836_800
# A larger one is in milliseconds.
_YEAR_2100_S = 4_102_444_800

_QINGPING_LIVE = ("12", 12)


def stated_time(record: dict[str, Any]) -> float | None:
    """Return when a record says that it was taken, if that is a definite instant."""
    for key in _TIME_KEYS:
        if key in record and (seconds := _seconds(record[key])) >= _YEAR_2020_S:
            return seconds
    return None


def _seconds(stamp: Any) -> float:
    if isinstance(stamp, dict):
        stamp = stamp.get("value")
    if isinstance(stamp, float):
        return stamp / 1000 if stamp > _YEAR_2100_S else stamp
    try:
        moment = datetime.fromisoformat(stamp)
    except (TypeError, ValueError):
        return 0
    # Tasmota sends local time with no offset.
    return moment.timestamp() if moment.tzinfo else 0


def unwrap(root: Any, decode: Callable[[str], Any]) -> tuple[Any, float | None]:
    """Return the part of a payload that holds readings, under the same keys, and its time."""
    match root:
        case {"uplink_message": {"decoded_payload": readings}}:  # The Things Network
            return {"uplink_message": {"decoded_payload": readings}}, stated_time(root)
        case {"deviceInfo": _, "object": readings} | {"devEUI": _, "object": readings}:
            return {"object": readings}, stated_time(root)  # ChirpStack
        case {"objectJSON": str(text)} if text:  # ChirpStack v3
            return {"objectJSON": decode(text)}, stated_time(root)
        case {"end_device_ids": _} | {"deviceInfo": _, "deduplicationId": _} | {"objectJSON": _}:
            return {}, None  # a join, or an uplink with no codec
        case {"type": kind, "sensorData": list(records)}:  # Qingping
            readings = [_qingping(record) for record in records if isinstance(record, dict)]
            return {"sensorData": readings}, None if kind in _QINGPING_LIVE else -inf
    return root, None


def _qingping(record: dict[str, Any]) -> dict[str, Any]:
    """Blank the values whose status says that the sensor is warming up or faulty."""
    return {
        name: {"value": None} if isinstance(field, dict) and field.get("status") else field
        for name, field in record.items()
    }


def stated_unit(record: dict[str, Any], key: str, root: Any) -> str | None:
    """Return the unit that a payload states for one key of a record in it."""
    unit = None
    if key == "value":
        unit = record.get("unit") or record.get("unit_of_measurement")
    elif key == "Temperature" and isinstance(root, dict):  # Tasmota
        unit = root.get("TempUnit")
    return unit if isinstance(unit, str) and unit else None
