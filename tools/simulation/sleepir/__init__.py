"""A simulated SLEEPIR node: its optics, its room, its firmware, and a proxy that hears it."""
