"""Notices, with no labels, that someone who is in has been still for unusually long."""

from .monitor import Activity, ActivityKind, ActivityMonitor, can_watch

__all__ = ["Activity", "ActivityKind", "ActivityMonitor", "can_watch"]
