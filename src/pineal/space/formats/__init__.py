"""Readers of level files. `Level.load` imports them when it is first called."""
