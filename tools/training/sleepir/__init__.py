"""Training of the SLEEPIR paper's detectors."""
