"""The subcommands of `occupancy-ml`, one module each."""
