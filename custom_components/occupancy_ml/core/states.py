"""The words with which sensors say on, off, or that they have no reading."""

_ON = ("on", "true", "yes", "open", "detected", "occupied", "trigger", "home")
_OFF = ("off", "false", "no", "closed", "close", "clear", "vacant", "idle", "not_home")

ON_OFF = dict.fromkeys(_ON, True) | dict.fromkeys(_OFF, False)
NO_READING = frozenset({"unavailable", "unknown", "none", "null", "nan", "na", "n/a", "#n/a"})
