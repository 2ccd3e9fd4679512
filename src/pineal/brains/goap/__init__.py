"""Goal-oriented action planning. Its public names are in `pineal.brains`."""
