import pytest

from occupancy_ml_tools.recording import read_zone_file

ZONE = 'kind = "office"\ntime_zone = "Europe/Berlin"\n'


@pytest.fixture
def write(tmp_path):
    def write(text, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture
def zone(write):
    return lambda settings="": read_zone_file(write(ZONE + settings, "zone.toml"))
