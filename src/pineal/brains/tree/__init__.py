"""Behaviour trees. Their public names are in `pineal.brains`."""
