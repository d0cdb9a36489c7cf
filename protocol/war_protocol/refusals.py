"""Every sentence with which a command is refused. `protocol.md` lists them.

A code and a reason identify the sentence, and `values` hold all that it names. So a client can
word any refusal in its own language.
"""

from dataclasses import dataclass, replace

from war_protocol.errors import ErrorCode, Refused
from war_protocol.messages import Message, msg, nmsg


@dataclass(frozen=True)
class Refusal:
    """Call it with what its text names, and raise the result."""

    code: ErrorCode
    reason: str | None
    sentence: Message | str  # Plain text if only a program can meet it, so it is not translated.
    separator: str = ", "  # Between the items of a list.
    count: str = ""  # The value that a plural's `{count}` stands for.
    reworded: Message | None = None  # For people, where the wire's sentence is for programmers.

    @property
    def text(self) -> str:
        """The wire's `message`, which is English whoever reads it."""
        if isinstance(self.sentence, str):
            return self.sentence
        return (self.sentence.plural or self.sentence.id).replace("{count}", f"{{{self.count}}}")

    @property
    def said(self) -> Message | None:
        return self.reworded if isinstance(self.sentence, str) else self.sentence

    def __call__(self, **values: int | str | list[str]) -> Refused:
        if not values:
            return Refused(self.code, self.text, self.reason)
        words = {
            name: self.separator.join(value) if isinstance(value, list) else value
            for name, value in values.items()
        }
        return Refused(self.code, self.text.format_map(words), self.reason, values)


# A command's form.
MALFORMED = Refusal(
    ErrorCode.BAD_MESSAGE, "encoding", "That is not a well-formed {subprotocol} message."
)
NOT_A_MAP = Refusal(ErrorCode.BAD_MESSAGE, "not_a_map", "A command must be a map.")
KEYS_NOT_TEXT = Refusal(ErrorCode.BAD_MESSAGE, "map_keys", "A command's keys must be text.")
UNKNOWN_COMMAND = Refusal(
    ErrorCode.BAD_MESSAGE,
    "unknown_type",
    "The command's type is missing or unknown to this server.",
)
FIELD_MISSING = Refusal(
    ErrorCode.BAD_MESSAGE, "missing_field", "The command {command} needs the field {field}."
)
FIELD_WRONG = Refusal(
    ErrorCode.BAD_MESSAGE, "wrong_field", "The field {field} has a value that it cannot take."
)
FIELD_LENGTH = Refusal(
    ErrorCode.BAD_MESSAGE,
    "field_length",
    "The field {field} must be text of {least} to {most} characters.",
)
FIELD_RANGE = Refusal(
    ErrorCode.BAD_MESSAGE,
    "field_range",
    "The field {field} must be a whole number from {least} to {most}.",
)

# Names, chat and looks.
NAME_NOT_TEXT = Refusal(ErrorCode.BAD_NAME, "not_text", "A name must be text.")
NAME_CHARACTERS = Refusal(
    ErrorCode.BAD_NAME,
    "characters",
    msg("A name cannot contain line breaks or control characters."),
)
NAME_LENGTH = Refusal(
    ErrorCode.BAD_NAME,
    "length",
    nmsg(
        "A name must have 1 to {count} character.", "A name must have 1 to {count} characters.", 0
    ),
    count="most",
)
NAME_TAKEN = Refusal(ErrorCode.NAME_TAKEN, None, msg("Someone in this room already has that name."))
NAME_IS_AWAY = Refusal(
    ErrorCode.NAME_TAKEN, "away", msg("Someone in this room already has that name.")
)
NAME_LOOKS_TAKEN = Refusal(
    ErrorCode.NAME_TAKEN, "lookalike", msg("That name looks too much like someone else's.")
)
NAME_IS_OPERATORS = Refusal(
    ErrorCode.NAME_TAKEN, "operator", msg("That name is kept for whoever runs this server.")
)
CHAT_CHARACTERS = Refusal(
    ErrorCode.BAD_CHAT,
    "characters",
    msg("A message cannot contain line breaks or control characters."),
)
CHAT_LENGTH = Refusal(
    ErrorCode.BAD_CHAT,
    "length",
    nmsg(
        "A message must have 1 to {count} character.",
        "A message must have 1 to {count} characters.",
        0,
    ),
    count="most",
)
UNKNOWN_COLOUR = Refusal(ErrorCode.BAD_LOOK, "colour", "The colour must be one of: {choices}.")
UNKNOWN_SYMBOL = Refusal(ErrorCode.BAD_LOOK, "symbol", "The symbol must be one of: {choices}.")
SYMBOL_TAKEN = Refusal(
    ErrorCode.BAD_LOOK, "symbol_taken", msg("Another player has that symbol. Choose another.")
)

# Room options.
RULES_NOT_A_MAP = Refusal(
    ErrorCode.BAD_RULES, "not_a_map", "The rules must be a map of room options."
)
OPTION_NUMBER = Refusal(
    ErrorCode.BAD_RULES,
    "number",
    "The option {option} must be a whole number from {least:,} to {most:,}.",
    reworded=msg("{option}: that must be a whole number from {least} to {most}."),
)
OPTION_SECONDS = Refusal(
    ErrorCode.BAD_RULES,
    "seconds",
    "The option {option} must be a whole number of seconds from {least:,} to {most:,}.",
    reworded=msg("{option}: that must be a whole number of seconds from {least} to {most}."),
)
OPTION_BOOLEAN = Refusal(
    ErrorCode.BAD_RULES,
    "boolean",
    "The option {option} must be true or false.",
    reworded=msg("{option}: the choices are {choices}.", choices=["yes", "no"]),
)
OPTION_WORD = Refusal(
    ErrorCode.BAD_RULES,
    "word",
    "The option {option} must be {choices}.",
    separator=" or ",
    reworded=msg("{option}: the choices are {choices}."),
)
DEAL_DOES_NOT_FIT = Refusal(
    ErrorCode.BAD_RULES,
    "deal",
    "This server was given a deal of {piles} piles, and the table has {players} players.",
)
TOO_FEW_SEATS = Refusal(
    ErrorCode.BAD_RULES,
    "too_few_seats",
    nmsg(
        "There cannot be fewer seats than the {count} player who is here.",
        "There cannot be fewer seats than the {count} players who are here.",
        0,
    ),
    count="players",
)

# Getting into a room.
NO_SUCH_ROOM = Refusal(ErrorCode.NO_SUCH_ROOM, None, msg("There is no room with that code."))
NO_FREE_SEAT = Refusal(
    ErrorCode.ROOM_FULL,
    "seats",
    nmsg(
        "This room is full: it seats {count} player.",
        "This room is full: it seats {count} players.",
        0,
    ),
    count="most",
)
NO_WATCHERS_PLACE = Refusal(
    ErrorCode.ROOM_FULL, "watchers", msg("This room has no place for another watcher.")
)
ROOM_LOCKED = Refusal(ErrorCode.ROOM_LOCKED, None, msg("The host has locked this room."))
BAD_TOKEN = Refusal(ErrorCode.BAD_TOKEN, None, msg("Your place in that room has been given up."))
SEAT_ASKED = Refusal(
    ErrorCode.SEAT_ASKED,
    None,
    msg("The host is being asked for your seat. Your request has the number {number}."),
)
SEAT_ASKED_HOST_AWAY = Refusal(
    ErrorCode.SEAT_ASKED,
    "host_away",
    msg(
        "The host is being asked for your seat. Your request has the number {number}."
        " The host is away just now."
    ),
)
SEAT_ASKED_IN_RACE = Refusal(
    ErrorCode.SEAT_ASKED,
    "race",
    msg(
        "The host is being asked for your seat. Your request has the number {number}."
        " They will see it when the race is over or paused."
    ),
)
SEAT_REFUSED = Refusal(
    ErrorCode.SEAT_REFUSED,
    None,
    nmsg(
        "The host did not agree to the last request for that seat."
        " You can ask again in {count} second.",
        "The host did not agree to the last request for that seat."
        " You can ask again in {count} seconds.",
        0,
    ),
    count="seconds",
)
NOBODY_TO_ASK = Refusal(
    ErrorCode.SEAT_REFUSED,
    "nobody",
    msg(
        "Nobody is in the room to agree. Come by its whole invite link, or ask again when someone"
        " is there."
    ),
)
NOBODY_TO_ASK_LOCKED = Refusal(
    ErrorCode.SEAT_REFUSED,
    "nobody_locked",
    msg("The room is locked, and nobody is in it to agree. Ask again when someone is there."),
)
INVITE_ONLY = Refusal(
    ErrorCode.INVITE_ONLY,
    None,
    msg("This is someone's own computer, and you need a room's code to play on it."),
)
NOT_IN_ROOM = Refusal(ErrorCode.NOT_IN_ROOM, None, "Join a room first.")
ALREADY_IN_ROOM = Refusal(
    ErrorCode.ALREADY_IN_ROOM, None, "You are in a room already. Leave it first."
)

# Who may do what, and when.
NOT_IN_THIS_ROOM = Refusal(
    ErrorCode.NO_SUCH_PLAYER, "unknown", msg("That player is not in the room.")
)
NOT_YOURSELF = Refusal(
    ErrorCode.NO_SUCH_PLAYER, "yourself", msg("You cannot remove yourself. Leave instead.")
)
CANNOT_BE_HOST = Refusal(
    ErrorCode.NO_SUCH_PLAYER, "cannot_host", msg("Only a person who is connected can be the host.")
)
NO_SUCH_REQUEST = Refusal(
    ErrorCode.NO_SUCH_PLAYER, "no_request", msg("Nobody is asking for that seat any more.")
)
ONLY_A_SCREEN = Refusal(
    ErrorCode.NOT_A_PLAYER, "screen", msg("A shared screen only shows the game.")
)
ONLY_WATCHING = Refusal(
    ErrorCode.NOT_A_PLAYER, "watching", msg("That is for players, and you are watching.")
)
NOT_HOST = Refusal(ErrorCode.NOT_HOST, None, msg("Only the host can do that."))
NOT_YOUR_SERVER = Refusal(
    ErrorCode.NOT_HOST, "server", msg("Only whoever runs this server can do that.")
)
NOT_OPENER = Refusal(
    ErrorCode.NOT_HOST, "opener", msg("Only the person whose room this is can delete it.")
)
ONLY_OPENER_REMOVES = Refusal(
    ErrorCode.NOT_HOST,
    "absent",
    msg("Only the person whose room this is can remove someone who is away."),
)
ONLY_OPENER_PUBLISHES = Refusal(
    ErrorCode.NOT_HOST, "public", msg("Only the person whose room this is can make it public.")
)
ONLY_OPENER_CLEARS = Refusal(
    ErrorCode.NOT_HOST,
    "tally",
    msg("Only the person whose room this is can change the series while anyone has wins."),
)
TOO_FEW_PLAYERS = Refusal(
    ErrorCode.TOO_FEW_PLAYERS, None, msg("War needs two players. Wait for a friend or add a bot.")
)
GAME_IN_PROGRESS = Refusal(
    ErrorCode.GAME_IN_PROGRESS, None, msg("That has to wait until this game ends.")
)
TOURNAMENT_IN_PROGRESS = Refusal(
    ErrorCode.GAME_IN_PROGRESS, "tournament", msg("That has to wait until the tournament ends.")
)
YOU_ARE_SEATED = Refusal(
    ErrorCode.GAME_IN_PROGRESS, "seated", msg("You have a seat until this game ends.")
)
BOT_IS_SEATED = Refusal(
    ErrorCode.GAME_IN_PROGRESS, "bot_seated", msg("That bot has a seat until this game ends.")
)
SEEKER_WAITS = Refusal(
    ErrorCode.GAME_IN_PROGRESS,
    "quick_match",
    msg("Someone is waiting for this quick match. Deal first."),
)
NO_GAME = Refusal(ErrorCode.NO_GAME, None, msg("No game is being played."))
NO_RESULT = Refusal(ErrorCode.NO_GAME, "no_result", msg("That is for after a game."))
NO_SUCH_TABLE = Refusal(ErrorCode.NO_GAME, "no_table", msg("There is no such table to watch."))
NO_RACE_YET = Refusal(
    ErrorCode.NO_GAME, "no_race", msg("Race first, so that everyone's pace is known.")
)
CLASSIC_ONLY = Refusal(
    ErrorCode.CLASSIC_ONLY, None, msg("A race cannot be skipped to its end, only ended.")
)

# Flips.
FLIP_NO_GAME = Refusal(ErrorCode.CANNOT_FLIP, "no_game", msg("No game is being played."))
FLIP_WATCHING = Refusal(ErrorCode.CANNOT_FLIP, "watching", msg("You are watching this game."))
FLIP_PAUSED = Refusal(ErrorCode.CANNOT_FLIP, "paused", msg("The game is paused."))
FLIP_COUNTDOWN = Refusal(ErrorCode.CANNOT_FLIP, "countdown", msg("Wait for the countdown."))
FLIP_OUT = Refusal(ErrorCode.CANNOT_FLIP, "out", msg("You are out of cards."))
FLIP_NOT_AT_WAR = Refusal(ErrorCode.CANNOT_FLIP, "not_at_war", msg("You are not in this war."))
FLIP_NOTHING = Refusal(ErrorCode.CANNOT_FLIP, "nothing", msg("You have nothing to flip just now."))
TAP_COUNTED = Refusal(
    ErrorCode.CANNOT_FLIP, "counted", msg("That tap counts towards your next card.")
)

# Rates and limits.
FLIPS_TOO_FAST = Refusal(
    ErrorCode.TOO_FAST,
    "flips",
    nmsg("This room allows {count} flip a second.", "This room allows {count} flips a second.", 0),
    count="most",
)
CHAT_TOO_FAST = Refusal(ErrorCode.TOO_FAST, "chat", msg("Wait a moment before you say more."))
MESSAGES_TOO_FAST = Refusal(
    ErrorCode.TOO_FAST, "messages", msg("Too many messages. Send them more slowly.")
)
TOO_MANY_WAIT = Refusal(
    ErrorCode.TOO_FAST, "backlog", "Too many commands are waiting. Send them more slowly."
)
HTTP_TOO_FAST = Refusal(ErrorCode.TOO_FAST, "http", "Too many requests from your address.")
HISTORY_TOO_FAST = Refusal(
    ErrorCode.TOO_FAST,
    "history",
    msg("Past games were asked for too often. Try again in a few seconds."),
)
SEAT_IS_ASKED_FOR = Refusal(
    ErrorCode.TOO_FAST,
    "seat_contested",
    msg("Someone else is asking for that seat. Try again in a few seconds."),
)
TOO_MANY_REQUESTS = Refusal(
    ErrorCode.TOO_FAST,
    "seat_requests",
    msg("The host has other requests to answer. Try again in a few seconds."),
)
TOO_MANY_GUESSES = Refusal(
    ErrorCode.TOO_MANY_GUESSES,
    None,
    msg("Too many wrong room codes came from your address. Wait a few seconds."),
)
SERVER_CONNECTIONS = Refusal(
    ErrorCode.SERVER_FULL, "connections", msg("This server has all the connections it can take.")
)
SERVER_ROOMS = Refusal(
    ErrorCode.SERVER_FULL, "rooms", msg("This server has all the rooms it can take.")
)
ADDRESS_CONNECTIONS = Refusal(
    ErrorCode.SERVER_FULL,
    "address_connections",
    nmsg(
        "This server allows {count} connection from one address.",
        "This server allows {count} connections from one address.",
        0,
    ),
    count="most",
)
ADDRESS_ROOMS = Refusal(
    ErrorCode.SERVER_FULL,
    "address_rooms",
    nmsg(
        "This server allows {count} room from one address.",
        "This server allows {count} rooms from one address.",
        0,
    ),
    count="most",
)
ADDRESS_BOTS = Refusal(
    ErrorCode.SERVER_FULL,
    "address_bots",
    nmsg(
        "This server allows {count} bot from one address.",
        "This server allows {count} bots from one address.",
        0,
    ),
    count="most",
)

# The server and its operator.
DRAINING = Refusal(
    ErrorCode.SERVER_FULL, "draining", msg("This server is about to stop, and takes no new games.")
)
CANNOT_SAVE = Refusal(
    ErrorCode.CANNOT_SAVE, None, msg("The server cannot save games just now. Its disk may be full.")
)
CANNOT_COUNT_BOTS = Refusal(
    ErrorCode.CANNOT_SAVE, "bots", msg("The server cannot add a bot just now.")
)
NO_PUBLIC_ROOMS = Refusal(
    ErrorCode.SWITCHED_OFF,
    "public_rooms",
    msg("This server has no public rooms; open a private one, and share its invite."),
)
NO_PUBLIC_CHAT = Refusal(
    ErrorCode.SWITCHED_OFF, "public_chat", msg("This server has no chat in public rooms.")
)

FOR_PEOPLE: dict[tuple[str, str | None], Refusal] = {
    (row.code, row.reason): row
    for row in list(globals().values())
    if isinstance(row, Refusal) and row.said
}


def bad_token(why_void: str | None) -> Refused:
    """Its sentence is the same whatever the reason."""
    return replace(BAD_TOKEN, reason=why_void)()
