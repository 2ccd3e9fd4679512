"""Makes recordings. `tap`, `glances` and `recorder` run in the game; the rest in a process of its own."""
