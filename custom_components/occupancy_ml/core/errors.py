"""Errors whose message is fit to show to a user."""


class OccupancyError(Exception):
    """Input that cannot be used. The message names the cause."""
