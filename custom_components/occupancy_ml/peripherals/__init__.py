"""SLEEPIR nodes and thermal sensors. Each has a config entry of its own, beside the building's."""
