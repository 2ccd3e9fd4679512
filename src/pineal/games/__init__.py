"""The shipped games, written against the public API alone. Each is a package that defines one Game."""
