"""Rules, tables and subsumption layers. Their public names are in `pineal.brains`."""
