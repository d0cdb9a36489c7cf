"""The rules and nothing else: flips in, events out. No clock, no I/O, no names."""
