"""BACnet/IP: a device for the BMS to read, and a client of the building's controllers.

Only `stack` imports bacpypes3, and it is loaded when BACnet is first used.
"""
