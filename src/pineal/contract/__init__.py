"""What the game and its minds agree on: classes, senses, actions, channels and conditions."""
