"""Test a mind with no game: give it beliefs, read its next request, and answer with success or failure."""

from pineal.testing.bench import Bench
from pineal.testing.requests import Request

__all__ = ["Bench", "Request"]
