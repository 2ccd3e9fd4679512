"""The server for engines in other languages: it keeps a stand-in for each of their objects, and steps the world."""
