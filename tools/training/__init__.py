"""Fits models offline, and exports them for the core to run."""
