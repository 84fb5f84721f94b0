"""Offline tools: the command line, simulations, benchmarks and the demo."""
