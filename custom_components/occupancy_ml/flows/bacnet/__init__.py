"""Adding BACnet, and binding zones to controllers."""

from .flow import BacnetFlow

__all__ = ["BacnetFlow"]
