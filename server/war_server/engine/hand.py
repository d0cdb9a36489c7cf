"""One player's cards. Each is in exactly one of the pile, the lane and the stake."""

from msgspec import Struct

from war_protocol.cards import VALUE


class Hand(Struct, omit_defaults=True):
    pile: list[str]  # Top card first.
    lane: list[str] = []  # Flipped but not yet played; still held.
    stake: list[str] = []  # This seat's part of the pot, in the order laid.
    shown: list[str | None] = []  # The stake as it looks: None where a card is face down.
    points: int = 0
    out_in_round: int | None = None
    catches: int = 0  # Those that score.

    @property
    def count(self) -> int:
        return len(self.pile) + len(self.lane)

    def flip(self, cards: int) -> list[str]:
        flipped = self.pile[:cards]
        del self.pile[:cards]
        self.lane.extend(flipped)
        return flipped

    def play(self, cards: int) -> str:
        """Move cards from lane to pot. Returns the face-up card: with none to play, it stands."""
        if played := self.lane[:cards]:
            del self.lane[:cards]
            self.stake.extend(played)
            self.shown = self.shown + (last_face_up(played) if cards > 1 else played)
        return self.stake[-1]

    def forfeit(self) -> None:
        self.stake += self.lane + self.pile
        self.shown = self.shown + [None] * self.count
        self.lane, self.pile = [], []

    def take(self, cards: list[str]) -> None:
        self.pile.extend(cards)
        for card in cards:
            self.points += VALUE[card]

    def face_down(self) -> list[str]:
        if None not in self.shown:
            return []
        return [card for card, face in zip(self.stake, self.shown, strict=True) if face is None]


def last_face_up(cards: list[str]) -> list[str | None]:
    return [*[None] * (len(cards) - 1), cards[-1]]
