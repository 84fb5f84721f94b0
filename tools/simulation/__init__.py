"""Simulated sensors and rooms."""
