"""A real Home Assistant and broker on loopback, for the demo and the end-to-end tests."""
