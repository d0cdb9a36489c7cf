"""Deals that are chosen, for `war simulate` and `war_server.serve`."""

import re
from hashlib import sha256

from war_protocol.cards import VALUE
from war_protocol.rules import MAX_PLAYERS
from war_server.engine.dice import Dice

MAX_DEALT_CARDS = 216
_SUIT_LETTERS = str.maketrans("♣♦♥♠♧♢♡♤", "CDHSCDHS", "\ufe0f")


def dice_of_game(seed: int, number: int) -> Dice:
    return Dice(sha256(f"{seed}/{number}".encode()).digest())


def parse_piles(text: str, name: str) -> list[list[str]]:
    """Raises `ValueError`, with a sentence that calls the text by `name`."""
    text = re.sub(r"\bT(?=[CDHS]\b)", "10", text.upper().translate(_SUIT_LETTERS))
    piles = [pile.replace(",", " ").split() for pile in text.split("/")]
    if unknown := [card for pile in piles for card in pile if card not in VALUE]:
        raise ValueError(f"{unknown[0]!r} is not a card; write them like 2C, 10H, AS or JOKER.")
    if not 2 <= len(piles) <= MAX_PLAYERS or not all(piles):
        raise ValueError(f'{name} needs 2 to 32 piles with cards in each, like "AD KC / KH QS".')
    if sum(map(len, piles)) > MAX_DEALT_CARDS:
        raise ValueError(f"{name} can have {MAX_DEALT_CARDS} cards at most.")
    return piles
