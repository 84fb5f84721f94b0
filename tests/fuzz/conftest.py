"""The long run: `--hypothesis-profile=fuzz` tries new cases, under caps on memory and time."""

import resource
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

SPARE_MEMORY_BYTES = 1 << 30

settings.register_profile(
    "fuzz",
    derandomize=False,
    max_examples=10_000,
    deadline=2000,
    database=None,
    print_blob=True,
    suppress_health_check=[HealthCheck.too_slow],
)


@pytest.fixture(autouse=True)
def _capped_memory(request):
    before = resource.getrlimit(resource.RLIMIT_AS)
    if request.config.getoption("hypothesis_profile") == "fuzz":
        pages = int(Path("/proc/self/statm").read_text().split()[0])
        cap = pages * resource.getpagesize() + SPARE_MEMORY_BYTES
        resource.setrlimit(resource.RLIMIT_AS, (cap, before[1]))
    yield
    resource.setrlimit(resource.RLIMIT_AS, before)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("cases")
