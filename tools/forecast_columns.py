"""A forecaster for a recording, and its results as columns of a table."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from occupancy_ml.air.forecast import HORIZONS_MIN, Curve, Forecaster, ForecastModel, Outlook
from occupancy_ml.air.forecast.scales import SCALES
from occupancy_ml.config import ZoneConfig
from occupancy_ml.quantities import Quantity

from .model_file import model_file
from .recording import FileError

# These have columns only where they are measured. The others always do, so that tables line up.
_RARE = (Quantity.VOC_UGM3, Quantity.VOC_INDEX)
_ENDS = ("", ".low", ".high")
_UNKNOWN = (None,) * (len(HORIZONS_MIN) * len(_ENDS))
_OUTLOOK = ("co2_warning", "co2_limit_at", "ventilate", "open_for_min", "air_changes_per_h")


def new_forecaster(config: ZoneConfig, model_path: Path | None) -> Forecaster:
    """Return a forecaster, with the model in a file if one is named."""
    if model_path is None:
        return Forecaster(config)
    with model_file(model_path) as data:
        model = ForecastModel.load(data)
    forecaster = Forecaster(config, model)
    if lacking := [each for each in model.quantities if each not in forecaster.quantities]:
        raise FileError(model_path, f"needs {', '.join(lacking)}, which the recording lacks")
    return forecaster


class ForecastColumns:
    """The names and cells of the forecast's columns."""

    def __init__(self, config: ZoneConfig) -> None:
        measured = {source.quantity for source in config.sources}
        self._quantities = [each for each in SCALES if each in measured or each not in _RARE]
        self._time_zone = config.time_zone
        self.names = (
            *(f"{q}+{m}{end}" for q in self._quantities for m in HORIZONS_MIN for end in _ENDS),
            *_OUTLOOK,
        )

    def cells(self, curves: Mapping[Quantity, Curve], outlook: Outlook) -> list[object]:
        """Return a row's cells. None is unknown."""
        cells: list[object] = []
        for quantity in self._quantities:
            curve = curves.get(quantity)
            cells += [f"{end:.3f}" for band in curve.ahead for end in band] if curve else _UNKNOWN
        limit_at = outlook.limit_at
        return [
            *cells,
            None if outlook.warning is None else int(outlook.warning),
            limit_at and datetime.fromtimestamp(limit_at, self._time_zone).isoformat(),
            None if outlook.ventilate is None else int(outlook.ventilate),
            outlook.open_for_min,
            outlook.air_changes_per_h,
        ]
