"""The files that go to and from a facilities manager."""
