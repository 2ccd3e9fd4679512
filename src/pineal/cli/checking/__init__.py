"""The parts of `pineal check`."""
