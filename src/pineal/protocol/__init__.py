"""The messages between the game's side and the agent's side. No sockets, threads or clocks."""
