"""The game's side: the mirror, perception, the action and speech queues, and the clock."""
