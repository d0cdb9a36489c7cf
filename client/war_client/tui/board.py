"""The widget that shows a canvas. Only the rows that changed are sent to the terminal."""

from collections.abc import Callable

from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from war_client.tui.draw.canvas import Canvas
from war_client.tui.look import Look


class Board(Widget):
    def __init__(self, look: Look, paint: Callable[[Canvas], None]) -> None:
        super().__init__()
        self._look = look
        self._paint = paint
        self._rows: list[Strip] = []

    def redraw(self) -> None:
        width, height = self.size
        canvas = Canvas.blank(width, height)
        self._paint(canvas)
        before, self._rows = (
            self._rows,
            [Strip(row, width) for row in canvas.segments(self._look.styles)],
        )
        changed = [y for y, row in enumerate(self._rows) if y >= len(before) or row != before[y]]
        if changed:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def on_resize(self) -> None:
        self.redraw()

    def render_line(self, y: int) -> Strip:
        return self._rows[y] if y < len(self._rows) else Strip.blank(self.size.width)
