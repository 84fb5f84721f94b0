"""Thermal sensors, whose frames come over MQTT or from a camera entity."""
