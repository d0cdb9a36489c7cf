"""Connections, tokens, the list of rooms and the limits. No I/O; time is an argument."""
