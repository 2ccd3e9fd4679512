"""Finds what would keep a story from being played, before anything runs."""
