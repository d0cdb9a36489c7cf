"""Plays classic games offline, to show how long a set of house rules takes."""

from war_server.simulate.games import play_games

__all__ = ["play_games"]
