"""A trained policy as a brain, and the encoding that it shares with the environment in which it was trained."""
