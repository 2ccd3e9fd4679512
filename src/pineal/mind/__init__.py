"""The agent's side: beliefs, tasks, conversations, goals and plans."""
