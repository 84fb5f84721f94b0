"""Adding and changing a classifier."""

from collections.abc import Mapping
from typing import Any

import probatio
from homeassistant.config_entries import SOURCE_RECONFIGURE, SubentryFlowResult
from homeassistant.const import CONF_NAME, UnitOfTime
from homeassistant.helpers.selector import (
    EntitySelector,
    SelectOptionDict,
    SelectSelector,
    SelectSelectorMode,
    TextSelector,
)
from homeassistant.util import slugify

from ..building.classifiers import CLASSIFIERS, read_classifier
from ..building.runtime import async_get_building
from ..const import (
    CONF_CLASSES,
    CONF_INPUTS,
    CONF_INTERVAL_S,
    CONF_MODEL,
    CONF_ZONE,
    SUBENTRY_CLASSIFIER,
)
from ..core.inference import Classifier, ModelError
from ..helpers.model_files import async_keep_model, async_read_model, async_read_upload
from ..helpers.references import async_reference, async_resolve
from ..peripherals.zones import zone_names
from ..zone.issues import plain_text
from . import Answers, InvalidInputError, bad_model
from .selectors import CONF_FILE, MODEL_FILE, number
from .subentry import SubentrySteps

# Each is a field of one form.
MOST_INPUTS = 64


def _dropdown(labels: Mapping[str, str]) -> SelectSelector:
    options = [SelectOptionDict(value=value, label=label) for value, label in labels.items()]
    return SelectSelector({"options": options, "mode": SelectSelectorMode.DROPDOWN, "sort": True})


def _guess(name: str, choices: list[str]) -> str | None:
    """Return the one source or entity that is named like an input."""
    # A column of an export starts with its role.
    if exact := {name, name.partition(".")[2]}.intersection(choices):
        return exact.pop()
    ending = f"_{slugify(name)}"
    alike = [
        choice for choice in choices if choice.replace(".", "_").replace("/", "_").endswith(ending)
    ]
    return alike[0] if len(alike) == 1 else None


def read_usable_classifier(content: bytes) -> Classifier:
    """Read a classifier that a dialog has room for, or raise `ModelError`."""
    classifier = read_classifier(content)
    if len(classifier.inputs) > MOST_INPUTS:
        raise ModelError(f"it has more than {MOST_INPUTS} inputs; train it with fewer --inputs")
    return classifier


class ClassifierSteps(SubentrySteps):
    """From a classifier's file to its settings."""

    _content: bytes
    _classifier: Classifier
    _choices: dict[str, Any]
    """The name, the zone and the interval."""
    _earlier_inputs: Mapping[str, Any] = {}

    async def async_step_classifier(self, user_input: Answers = None) -> SubentryFlowResult:
        """Ask for its name, where its inputs are, and how often a window is sampled."""
        error, has_window = None, self._classifier.steps > 1
        if user_input is not None:
            self._choices = user_input
            if not user_input[CONF_NAME].strip():
                error = InvalidInputError("no_name")
            elif has_window and CONF_INTERVAL_S not in user_input:
                error = InvalidInputError("no_interval")
            else:
                return await self.async_step_inputs()
        fields: dict[Any, Any] = {probatio.Required(CONF_NAME): TextSelector()}
        if zones := zone_names(self.hass):
            fields[probatio.Optional(CONF_ZONE)] = _dropdown(zones)
        if has_window:
            # The frontend would fill a required number in with the lowest, which is no answer.
            fields[probatio.Optional(CONF_INTERVAL_S)] = number(0.1, 3600, UnitOfTime.SECONDS, 0.1)
        classes = plain_text(", ".join(self._classifier.classes))
        return self._form("classifier", fields, self._choices, error, classes=classes)

    async def async_step_inputs(self, user_input: Answers = None) -> SubentryFlowResult:
        """Pick an entity, or one of the zone's sensors, for each input."""
        hass, error, building = self.hass, None, async_get_building(self.hass)
        if building is None:
            return self.async_abort(reason="not_running")
        zone = building.zones.get(self._choices.get(CONF_ZONE, ""))
        if CONF_ZONE in self._choices and self._choices[CONF_ZONE] not in zone_names(hass):
            return self.async_abort(reason="deleted")
        if user_input is not None:
            inputs = {n: v if zone else async_reference(hass, v) for n, v in user_input.items()}
            try:
                digest = await async_keep_model(hass, self._content)
            except ModelError as cause:
                error = bad_model(cause)
            else:
                data = {**self._choices, CONF_MODEL: digest, CONF_INPUTS: inputs}
                data[CONF_CLASSES] = list(self._classifier.classes)
                return self._finish_classifier(data.pop(CONF_NAME).strip(), data)
        labels = zone.source_labels() if zone else {}
        selector = _dropdown(labels) if zone else EntitySelector()
        fields = {probatio.Required(name): selector for name in self._classifier.inputs}
        choices = list(labels) if zone else hass.states.async_entity_ids()
        return self._form("inputs", fields, user_input or self._proposed(choices), error)

    def _proposed(self, choices: list[str]) -> dict[str, str | None]:
        earlier = {
            name: choice if isinstance(choice, str) else async_resolve(self.hass, choice)
            for name, choice in self._earlier_inputs.items()
        }
        return {
            name: earlier[name] if earlier.get(name) in choices else _guess(name, choices)
            for name in self._classifier.inputs
        }

    def _finish_classifier(self, title: str, data: dict[str, Any]) -> SubentryFlowResult:
        self._add_subentry(SUBENTRY_CLASSIFIER, title, data)
        return self.async_abort(reason="classifier_added")


class ClassifierFlow(ClassifierSteps):
    """Upload a classifier, and say what it reads."""

    async def async_step_user(self, user_input: Answers = None) -> SubentryFlowResult:
        """Add a classifier."""
        self._choices = {}
        return await self._async_upload("user", probatio.Required(CONF_FILE), user_input)

    async def async_step_reconfigure(self, user_input: Answers = None) -> SubentryFlowResult:
        """Change a classifier, and perhaps its file."""
        subentry = self._get_reconfigure_subentry()
        self._choices = {**subentry.data, CONF_NAME: subentry.title}
        self._earlier_inputs = subentry.data[CONF_INPUTS]
        return await self._async_upload("reconfigure", probatio.Optional(CONF_FILE), user_input)

    async def _async_upload(self, step_id: str, key: Any, answers: Answers) -> SubentryFlowResult:
        error: InvalidInputError | None = None
        if answers is not None:
            try:
                self._content, self._classifier = await self._async_read(answers)
                return await self.async_step_classifier()
            except ModelError as cause:
                error = bad_model(cause)
        return self._form(step_id, {key: MODEL_FILE}, {}, error)

    async def _async_read(self, answers: Mapping[str, Any]) -> tuple[bytes, Classifier]:
        if CONF_FILE in answers:
            return await async_read_upload(self.hass, answers[CONF_FILE], read_usable_classifier)
        digest = self._choices[CONF_MODEL]
        return await async_read_model(self.hass, digest, lambda kept: (kept, read_classifier(kept)))

    def _finish_classifier(self, title: str, data: dict[str, Any]) -> SubentryFlowResult:
        if self.source == SOURCE_RECONFIGURE:
            subentry = self._get_reconfigure_subentry()
            result = self.async_update_and_abort(
                self._get_entry(), subentry, title=title, data=data
            )
            # A file that was uploaded again to mend it changes no setting.
            if classifiers := self.hass.data.get(CLASSIFIERS):
                classifiers.async_sync()
            return result
        return self.async_create_entry(title=title, data=data)
