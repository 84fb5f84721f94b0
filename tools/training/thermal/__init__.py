"""Fits people counters to thermal frames."""
