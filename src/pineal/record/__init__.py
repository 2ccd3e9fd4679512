"""What is kept of a run: its saves, and its digest."""
