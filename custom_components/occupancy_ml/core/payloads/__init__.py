"""Reads what air sensors publish over MQTT."""

from .fields import Field, read
from .message import FieldPath, Message, PayloadError, parse
from .proposals import Heard, survey

__all__ = ["Field", "FieldPath", "Heard", "Message", "PayloadError", "parse", "read", "survey"]
