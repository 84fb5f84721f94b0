"""The `bayesian` helper, with which the integration is compared."""

from collections.abc import Mapping
from typing import Any

from .site import entity_id


def bayesian_helper(name: str, zone: int, sensors: Mapping[str, float]) -> dict[str, Any]:
    """Return a helper that takes each of an office's sensors as a sign of people above a value."""
    odds = {"platform": "numeric_state", "prob_given_true": 0.8, "prob_given_false": 0.2}
    return {
        "platform": "bayesian",
        "name": name,
        "prior": 0.3,
        "observations": [
            odds | {"entity_id": entity_id(zone, role), "above": above}
            for role, above in sensors.items()
        ],
    }
