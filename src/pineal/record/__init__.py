"""What is kept of a run: its saves, its digest, and its recording."""
