"""The model file that a user uploads for a peripheral. It is kept where backups find it."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from homeassistant.components.file_upload import process_uploaded_file
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import ConfigEntryError
from homeassistant.helpers.storage import STORAGE_DIR
from homeassistant.util.file import write_utf8_file_atomic

from ..const import DOMAIN
from ..core.errors import OccupancyError
from ..core.inference.file import MAX_FILE_BYTES


def _path(hass: HomeAssistant, entry: ConfigEntry) -> Path:
    return Path(hass.config.path(STORAGE_DIR, f"{DOMAIN}.{entry.entry_id}.model"))


async def async_keep_upload(
    hass: HomeAssistant, entry: ConfigEntry, file_id: str, check: Callable[[bytes], object]
) -> str:
    """Keep an uploaded file, unless `check` raises, and return its digest."""

    def keep() -> str:
        with process_uploaded_file(hass, file_id) as upload, upload.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        check(content)
        path = _path(hass, entry)
        path.parent.mkdir(exist_ok=True)
        write_utf8_file_atomic(str(path), content, private=True, mode="wb")
        return sha256(content).hexdigest()

    return await hass.async_add_executor_job(keep)


async def async_load_model[ModelT](
    hass: HomeAssistant, entry: ConfigEntry, read: Callable[[bytes], ModelT]
) -> ModelT:
    """Return what `read` makes of the kept file."""
    try:
        return await hass.async_add_executor_job(lambda: read(_path(hass, entry).read_bytes()))
    except (OSError, OccupancyError) as error:
        raise ConfigEntryError(
            translation_domain=DOMAIN,
            translation_key="unreadable_model",
            translation_placeholders={"cause": str(error)},
        ) from error


async def async_remove_model(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Delete the kept file, if there is one."""
    await hass.async_add_executor_job(lambda: _path(hass, entry).unlink(missing_ok=True))
