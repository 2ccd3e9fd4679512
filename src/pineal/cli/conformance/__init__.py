"""`pineal check --peer`: plays the swap with a client, on a line that is made as awkward as the protocol allows."""
