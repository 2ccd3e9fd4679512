"""State machines. Their public names are in `pineal.brains`."""
