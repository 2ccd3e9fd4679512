"""Levels, sight and paths. Arrays in, arrays out: nothing here knows of worlds or minds."""
