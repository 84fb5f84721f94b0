"""SLEEPIR nodes: their Bluetooth protocol, and detectors of people who keep still."""
