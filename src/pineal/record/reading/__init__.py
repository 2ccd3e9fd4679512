"""Reads recordings, finished or not, and replays them. Nothing here writes to one."""
