"""Runs the control decision for each zone, and hands it to the outputs."""
