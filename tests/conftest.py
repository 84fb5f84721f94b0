"""Settings for every test."""

from hypothesis import settings

# The test plugin has a package of the same name; ours must be imported first.
import custom_components  # noqa: F401

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")
