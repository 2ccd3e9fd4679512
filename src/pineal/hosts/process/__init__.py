"""Runs minds in worker processes, while the game's own step only reads and writes what it can without waiting."""
