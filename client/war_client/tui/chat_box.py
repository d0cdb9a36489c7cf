"""Where a line of chat is typed. A line that was not sent is kept apart from the next."""

from collections import deque
from typing import ClassVar

from rich.cells import cell_len
from textual.binding import BindingType
from textual.widgets import Input

from war_client.key_names import ENTER, ESCAPE
from war_client.language import _
from war_client.names import short_names

_MAX_TYPED = 2000  # More than can be sent, so that a long paste is refused and not cut short.
_UNSENT_KEPT = 10
_LEAST_NAME = 8  # In cells.


class ChatBox(Input):
    BINDINGS: ClassVar[list[BindingType]] = [("up", "bring_back")]

    def __init__(self) -> None:
        super().__init__(
            max_length=_MAX_TYPED,
            compact=True,
            id="chat",
            select_on_focus=False,
        )
        self.display = False
        self.unsent: deque[str] = deque(maxlen=_UNSENT_KEPT)  # The newest last.

    def open(self, speaker: str | None) -> None:
        """The speaker is named only if two share the keyboard."""
        how = _("Say something, then {send}. {back} goes back.", send=ENTER, back=ESCAPE)
        if speaker:
            room = self.screen.size.width - cell_len(f" : {how} ")
            (name,) = short_names([speaker], lambda each: cell_len(each) <= max(room, _LEAST_NAME))
            how = f"{name}: {how}"
        self.placeholder = how
        self.display = True
        self.screen.set_focus(self)

    def close(self) -> None:
        self.display = False
        self.screen.set_focus(None)

    def put_aside(self) -> None:
        if self.value.strip():
            self.unsent.append(self.value)
        self.clear()

    def action_bring_back(self) -> None:
        """What the box held goes to the far end, so that each line comes round in turn."""
        if self.unsent:
            line = self.unsent.pop()
            if self.value.strip():
                self.unsent.appendleft(self.value)
            self.value, self.cursor_position = line, len(line)
