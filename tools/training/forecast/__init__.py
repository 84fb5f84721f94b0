"""Air forecasts offline: the methods of the GRU paper, and forecasts as table columns."""
