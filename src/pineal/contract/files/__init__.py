"""Contracts as files, and the reading of any file that a designer types."""
