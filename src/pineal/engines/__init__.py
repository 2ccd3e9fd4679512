"""Joins Pineal to game engines: adapters for those in Python, and in `remote`, the server for all others."""
