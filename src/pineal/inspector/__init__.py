"""The web page that shows a recording, live or finished, and its server."""
