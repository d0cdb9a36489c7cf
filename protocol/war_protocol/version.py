"""War's version, which the package takes from here. The protocol has a number of its own."""

VERSION = "1.1.0"
