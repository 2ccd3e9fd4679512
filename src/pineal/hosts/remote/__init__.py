"""Peers over WebSocket: the process that holds their sockets, and the agents whose minds they run."""
