"""A trained model's view, which is weighed with the estimator's own."""

from dataclasses import dataclass

from .stats import clamp

# Neither view may be so sure that the other has no say.
LOG_ODDS_LIMIT = 8.0


def limited(log_odds: float) -> float:
    """Return log odds that are short of certainty."""
    return clamp(log_odds, -LOG_ODDS_LIMIT, LOG_ODDS_LIMIT)


@dataclass(frozen=True, slots=True, kw_only=True)
class Advice:
    """Each figure has a share from 0 to 1, and the estimator has the rest."""

    margin: float = 0.0
    """The log odds above the point at which a zone reads occupied."""
    margin_share: float = 0.0
    people: float = 0.0
    people_share: float = 0.0

    def weigh_margin(self, own: float) -> float:
        """Return the joint margin."""
        return (1 - self.margin_share) * limited(own) + self.margin_share * limited(self.margin)

    def weigh_people(self, own: float) -> float:
        """Return the joint count."""
        return (1 - self.people_share) * own + self.people_share * self.people
