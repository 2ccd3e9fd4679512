"""Many runs of one game: planning them, playing them in workers, keeping them, and saying what they came to."""
