"""What training found, as one HTML file."""

from datetime import datetime
from math import isnan

from jinja2 import Environment, PackageLoader, StrictUndefined

from .charts import by_hour, timeline
from .comparison import BLOCKS
from .outcome import Contest, Outcome


def report(outcome: Outcome, zone_name: str) -> str:
    """Return a page that needs no other file."""
    pages = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
    )
    pages.filters["figure"] = lambda value: "" if isnan(value) else f"{value:.3f}"
    examples = outcome.examples
    first, last = (
        datetime.fromtimestamp(t, examples.config.time_zone) for t in examples.times[[0, -1]]
    )
    return pages.get_template("report.html").render(
        name=zone_name,
        outcome=outcome,
        examples=examples,
        span=f"{first:%Y-%m-%d %H:%M} to {last:%Y-%m-%d %H:%M}",
        blocks=BLOCKS,
        left_out=[s.key for s in examples.config.sources if s.key not in examples.sources],
        contests=[(c, _charts(c)) for c in (outcome.presence, outcome.count) if c.trials],
    )


def _charts(contest: Contest) -> dict[str, str]:
    trials = {"Without training": contest.trials[0]}
    if contest.winner and contest.winner.learner:
        trials["With the model"] = contest.winner
    return {"timeline": timeline(contest.target, trials), "hours": by_hour(contest.target, trials)}
