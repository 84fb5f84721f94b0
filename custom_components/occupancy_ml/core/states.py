"""The words with which sensors say on, off, or that they have no reading."""

_ON = ("on", "true", "yes", "open", "detected", "occupied", "trigger", "home", "playing")
_OFF = ("off", "false", "no", "closed", "close", "clear", "vacant", "idle", "not_home", "paused")

ON_OFF = {
    **dict.fromkeys((*_ON, "opening", "closing"), True),
    **dict.fromkeys((*_OFF, "standby"), False),
}
NO_READING = frozenset({"unavailable", "unknown", "none", "null", "nan", "na", "n/a", "#n/a"})
