"""FIPA's string form of a message (SC00070), and FIPA-SL (SC00008) as its content."""
