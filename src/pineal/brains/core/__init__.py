"""What all brains share: nodes, formulas, leaves, one run for each character, and the way into a mind."""
