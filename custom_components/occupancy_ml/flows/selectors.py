"""Fields that several forms use."""

from collections.abc import Iterable, Mapping
from typing import Any

import probatio
from homeassistant.const import WEEKDAYS
from homeassistant.core import HomeAssistant
from homeassistant.data_entry_flow import section
from homeassistant.helpers.selector import (
    FileSelector,
    NumberSelector,
    NumberSelectorConfig,
    NumberSelectorMode,
    SelectOptionDict,
    SelectSelector,
    SelectSelectorConfig,
    SelectSelectorMode,
)
from homeassistant.helpers.translation import async_get_cached_translations

from ..const import DOMAIN
from ..core.quantities import Quantity
from . import InvalidInputError

CONF_FILE = "file"
MODEL_FILE = FileSelector({"accept": ".model"})


def choice(translation_key: str, options: Iterable[str], *, many: bool = False) -> SelectSelector:
    """Return a drop-down list of translated options."""
    return SelectSelector(
        SelectSelectorConfig(
            options=[str(option) for option in options],
            translation_key=translation_key,
            mode=SelectSelectorMode.DROPDOWN,
            multiple=many,
        )
    )


def number(low: float, high: float, unit: str | None = None, step: float = 1) -> NumberSelector:
    """Return a box for a number."""
    config = NumberSelectorConfig(min=low, max=high, step=step, mode=NumberSelectorMode.BOX)
    if unit is not None:
        config["unit_of_measurement"] = unit
    return NumberSelector(config)


def collapsed(fields: dict[Any, Any]) -> section:
    """Return a section that starts closed."""
    return section(probatio.Schema(fields), {"collapsed": True})


def require_span(answers: Mapping[str, Any], start: str, end: str) -> None:
    """Refuse a span of hours that has one end only, or no length."""
    if (start in answers) != (end in answers) or answers.get(start, 0) == answers.get(end, 1):
        raise InvalidInputError("incomplete_hours")


def role_choice(hass: HomeAssistant) -> SelectSelector:
    """Return the list of roles. In an object selector's row, the frontend translates none."""
    words = async_get_cached_translations(hass, hass.config.language, "selector", DOMAIN)
    prefix = f"component.{DOMAIN}.selector.role.options."
    options = [
        SelectOptionDict(value=role.value, label=words.get(prefix + role, role))
        for role in Quantity
    ]
    return SelectSelector(SelectSelectorConfig(options=options, mode=SelectSelectorMode.DROPDOWN))


DAYS = choice("weekday", WEEKDAYS, many=True)
