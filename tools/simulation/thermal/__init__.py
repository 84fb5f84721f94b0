"""Simulated thermal arrays."""

from .room import AMG8833, LEPTON, MLX90640, ThermalRoom, payload

__all__ = ["AMG8833", "LEPTON", "MLX90640", "ThermalRoom", "payload"]
