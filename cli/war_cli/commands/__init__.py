"""The commands and their flags.

Every start of `war` imports them all, so each imports what does its work only when it runs.
"""
