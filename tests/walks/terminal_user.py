"""The full screen, worked through its bindings, its widgets and the keys that it shows."""

import asyncio
import re
import string
from contextlib import AsyncExitStack
from functools import partial
from unittest.mock import AsyncMock, patch

from textual import events as ui
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList

from tests.support.pseudo_language import OPEN, is_cut, pseudo
from tests.support.terminal import Terminal
from tests.walks.odd_text import ODD_TEXT
from tests.walks.python_user import PythonUser
from tests.walks.user import NAME, Move, Seen
from war_client.language import _
from war_client.presenter import crowd
from war_client.tui.app import Opening, WarApp
from war_client.tui.chat_box import ChatBox
from war_client.tui.look import Look

_LOOKS = (Look(), Look(no_color=True), Look(ascii_only=True), Look(light=True, reduced_motion=True))
_SIZES = ((80, 24), (80, 24), (80, 24), (48, 14), (60, 18), (132, 50), (20, 5))
_KEYS = {
    pseudo("Space"): ["space"],
    pseudo("Enter"): ["enter"],
    pseudo("Esc"): ["escape"],
    pseudo("Tab"): ["tab"],
    "Ctrl+O": ["ctrl+o"],
    "D F  J K": ["d", "f", "j", "k"],
    "F J": ["f", "j"],
    "↑↓": ["up", "down"],
    "←→": ["left", "right"],
}
# A key and what it does, as the key bar and the hints have them: "⟦Esc⟧ ⟦back⟧", "↑↓ ⟦choose⟧".
_KEY_NAME = "|".join(map(re.escape, _KEYS))
_KEY_ON_OFFER = re.compile(rf"(?:^|[│|] |  ) ?({_KEY_NAME}|[2A-Z?]) {OPEN}", re.M)
# The pictures of keys on a child's table, in ASCII too.
_PICTURES = {pseudo("Space"): "space", "D  F": "d", "J  K": "k", "←  F": "left", "J  →": "right"}
_PICTURES |= {"<  F": "f", "J  >": "j", "= ↓": "down", "= v": "g"} | {n: n for n in "1234"}
_PICTURE = re.compile(rf"[║|] *(?:[▶>]  )?({'|'.join(_PICTURES)})(?= *[║|{OPEN}])")
_IN_NO_LANGUAGE = {"?screen", "JOKER", "Ctrl+O"}
# A seat's cards, any points, and its bar.
_SHARE = re.compile(r"(\d+) (?:\(\D?(\d+)[^\d)]*\) )?[▄▁#_]")


class TerminalUser(PythonUser):
    def __init__(self, stage):
        super().__init__(stage)
        self._look = stage.chance.choice(_LOOKS)
        self._running = AsyncExitStack()
        stage.verbatim |= _IN_NO_LANGUAGE
        self.patches.enter_context(patch("war_client.tui.clipboard.copy", AsyncMock()))

    async def enter(self, invite):
        """As `war join INVITE` does."""
        self._invite = invite
        await self._running.aclose()
        connector = self.new_connector()
        seat = connector.vacant_seat(invite)
        name = seat.name if seat else NAME
        await self._start(connector, Opening(partial(connector.join, invite), name, None, invite))

    async def restart(self):
        place = self.stage.place()
        is_remote = place is not None and not self.is_hosted_here(place)
        if is_remote and (place.view.phase != "playing" or self.stage.chance.random() < 0.3):
            await self.enter(f"{self.stage.url}/{place.code}")
            return
        await self._open_home()
        if place and place.code in self._terminal.text:  # The newest is first.
            await self._press("enter")

    async def moves(self):
        if self._has_exited:
            return [Move("run war", self._open_home)]
        screen, choice = self._app.screen, self.stage.chance.choice
        shown = _KEY_ON_OFFER.findall(self._terminal.text)
        keys = dict.fromkeys(screen.active_bindings, 0.1) | {"escape": 1.5}
        keys[choice(string.ascii_letters + string.digits + "?ая")] = 0.5
        for index, key in enumerate(
            key for name in shown for key in _KEYS.get(name, [name.lower()])
        ):
            keys[key] = 4 if index == 0 else 1  # The first is what the screen is for.
        keys |= {_PICTURES[name]: 10 for name in _PICTURE.findall(self._terminal.text)}
        moves = [Move(f"press {key}", partial(self._press, key), w) for key, w in keys.items()]
        # Keys arrive together over a slow link, or when one is held.
        burst = self.stage.chance.choices(list(keys), list(keys.values()), k=3)
        burst = choice((burst, burst[:1] * 2))
        size = choice(_SIZES)
        spot = choice(range(screen.size.width or 1)), choice(range(screen.size.height or 1))
        moves += [
            Move(f"press {burst} at once", partial(self._press, *burst), 2),
            Move(f"resize to {size}", partial(self._pilot.resize_terminal, *size), 0.4),
            Move(f"click at {spot}", partial(self._pilot.click, offset=spot), 0.4),
        ]
        for widget in screen.focus_chain:
            moves += self._moves_in(widget)
        return moves

    def _moves_in(self, widget):
        if isinstance(widget, OptionList):
            return [
                Move(
                    f"choose {str(option.prompt)[2:].strip()!r}",
                    partial(self._choose, widget, index),
                    20 / widget.option_count,
                )
                for index, option in enumerate(widget.options)
            ]
        if isinstance(widget, Input):
            odd = self.stage.chance.choice(ODD_TEXT)
            return [
                Move(f"paste {odd!r}", partial(self._paste, odd), 3),
                Move(f"answer {odd!r}", partial(self._answer, widget, odd), 6),
                Move("answer with the invite", partial(self._answer, widget, self._invite), 10),
                Move("answer with a name", partial(self._answer, widget, NAME), 3),
            ]
        return []

    async def look(self, view):
        if self._app._exception:
            await self._running.aclose()  # It raises the exception.
        if self._has_exited:  # The shell's prompt is a way on.
            await self._running.aclose()
            return Seen("The program has ended.", True)
        text = self._terminal.text
        self._note_what_was_typed(view)
        is_typing = isinstance(self._app.focused, Input)
        is_tiny = self._app.size.width < 48  # The way on is a bigger window.
        has_way_on = is_typing or is_tiny or bool(_KEY_ON_OFFER.search(text))
        # A long menu covers the header, and the room is still open behind it.
        behind = [s for s in self._app.screen_stack if not isinstance(s, ModalScreen)][-1]
        header = "".join(row.text for row in behind._compositor.render_strips()[:1])
        room = re.search(_pattern(_("Room {code}", code="@"), r"(\w{5})"), header)
        seen = partial(Seen, text, has_way_on, room and room[1], worded=text, is_cut=self._is_cut())
        if not room or isinstance(self._app.screen, ModalScreen) or not view or not view.game:
            return seen()
        if self._app._participant is None:
            return seen()
        # The counts wait for the pick.
        if "= ↓" in text or "= v" in text or _("Which card is highest?") in text:
            return seen()
        rounds = _("Round {round}", round="@"), _("Round {round} of {limit}", round="@", limit="@")
        is_playing = any(re.search(_pattern(said, r"\d+"), header) for said in rounds)
        if view.tournament and not is_playing:  # It shows the standings, or two tables.
            return seen()
        if is_playing and crowd.is_crowd(view):  # It shows the leaders, as they lately were.
            return seen()
        read = _read_table if is_playing else _read_result
        return seen(*read(text, view.game, self._app._participant.me))

    def _note_what_was_typed(self, view):
        """Stray keys and pastes run together into words that are in no list."""
        self.stage.verbatim |= {box.value for box in self._app.screen.query(Input)}
        self.stage.verbatim |= {
            line for box in self._app.screen.query(ChatBox) for line in box.unsent
        }
        if view:
            self.stage.verbatim |= {line.text for line in view.chat} | {
                m.name for m in view.members if not m.bot
            }

    def _is_cut(self):
        """What is behind a dialog does not count, nor does what can be scrolled to."""
        screen = self._app.screen
        if screen.size.width < 80 or screen.size.height < 24:
            return False
        area = next((box.region for box in screen.query(".dialog")), Region(0, 0, *screen.size))
        scrolled = [w.region for w in screen.query("OptionList, VerticalScroll") if w.max_scroll_y]
        rows = [
            row.crop(area.x, area.right).text
            for y, row in enumerate(screen._compositor.render_strips())
            if y in area.line_range and not any(y in part.line_range for part in scrolled)
        ]
        return is_cut("".join(rows))

    async def close(self):
        with self.patches:
            await self._running.aclose()

    @property
    def _has_exited(self):
        return self._app._exit or not self._app.screen_stack

    async def _open_home(self):
        await self._running.aclose()
        await self._start(self.new_connector(), None)
        await self._terminal.shows(_("Join a game"))

    async def _start(self, connector, opening):
        self._app = WarApp(connector, self._look, NAME, opening)
        self._pilot = await self._running.enter_async_context(self._app.run_test(size=(80, 24)))
        self._terminal = Terminal(self._pilot)

    async def _send(self, *events):
        """The pilot would wait for the whole process to fall idle, at 40 ms a key."""
        for event in events:
            self._app.post_message(event)
        for _turn in range(3):
            await asyncio.sleep(0.001)
            if not self._has_exited:
                await self._pilot._wait_for_screen()

    async def _press(self, *keys):
        named = {"?": ("question_mark", "?"), "space": ("space", " ")}
        await self._send(*(ui.Key(*named.get(key, (key, None))) for key in keys))

    async def _paste(self, text):
        await self._send(ui.Paste(text))

    async def _choose(self, options, index):
        options.highlighted = index
        await self._press("enter")

    async def _answer(self, box, text):
        box.clear()
        await self._paste(text)
        await self._press("enter")


def _pattern(said, value):
    return re.escape(said).replace("@", value)


def _read_table(text, game, me):
    """Your own seat is drawn first, and then the others in their order. A second is last."""
    ends = dict(zip(me, (-1, 1), strict=False))
    seats = sorted(range(len(game.players)), key=lambda seat: ends.get(game.players[seat], 0))
    shares = _SHARE.findall(text)
    if len(shares) != len(seats):
        return {}, {}
    by_seat = dict(zip(seats, shares, strict=True))
    return (
        {seat: int(cards) for seat, (cards, _points) in by_seat.items()},
        {seat: int(points) for seat, (_cards, points) in by_seat.items() if points},
    )


def _read_result(text, game, me):
    scores = {}
    for seat, name in enumerate(game.names):
        label = "|".join(map(re.escape, (name, _("{name} (you)", name=name))))
        row = rf"^ +[★*]? ?\d+ (?:\S )?(?:{label}) +(\d+) "
        if name.isalpha() and len(found := re.findall(row, text, re.M)) == 1:
            scores[seat] = int(found[0])
    return {}, scores
