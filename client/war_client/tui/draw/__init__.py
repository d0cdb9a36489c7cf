"""Pure drawing: a scene goes in, and characters land on a canvas."""
