"""The time of day in a real Home Assistant, which the estimate depends on."""

from datetime import UTC, datetime


async def set_local_hour(home, hour):
    """Move the home to a time zone in which it is now this hour."""
    hours_behind = (datetime.now(UTC).hour - hour + 12) % 24 - 12
    await home.command("config/core/update", time_zone=f"Etc/GMT{hours_behind:+d}")
