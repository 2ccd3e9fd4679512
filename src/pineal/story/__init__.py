"""Organisations, after OperA, and the director that keeps a world to one."""
