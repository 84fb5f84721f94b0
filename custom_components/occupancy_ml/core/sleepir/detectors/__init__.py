"""Detectors of people who keep still: ours, and those of the SLEEPIR paper."""
