"""The estimator and control logic, with no clock, socket or event loop of its own."""
