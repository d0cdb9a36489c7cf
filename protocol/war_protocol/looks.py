"""A player's colour and symbol. The symbol is theirs alone, so that colour never has to tell."""

from war_protocol.messages import pmsg

COLOURS = {
    "red": "#ff6b6b", "blue": "#6b9bff", "yellow": "#ffe14d", "green": "#5fd47e",
    "purple": "#c08cff", "orange": "#ffa245", "cyan": "#52d6e8", "pink": "#ff9bd2",
}  # fmt: skip

# Things that a small child can name, as emoji old enough for any phone or terminal. They are
# given out in this order, so the two that can offend come after the most that a room can seat.
SYMBOLS = {
    "dog": "🐶", "frog": "🐸", "rocket": "🚀", "panda": "🐼", "apple": "🍎", "whale": "🐳",
    "bee": "🐝", "train": "🚂", "balloon": "🎈", "cactus": "🌵", "penguin": "🐧", "banana": "🍌",
    "octopus": "🐙", "ball": "⚽", "tiger": "🐯", "rainbow": "🌈", "turtle": "🐢", "rabbit": "🐰",
    "mushroom": "🍄", "chick": "🐤", "elephant": "🐘", "strawberry": "🍓", "dolphin": "🐬",
    "fish": "🐠", "cat": "🐱", "sunflower": "🌻", "cow": "🐮", "ladybird": "🐞", "koala": "🐨",
    "melon": "🍉", "snake": "🐍", "horse": "🐴", "bear": "🐻", "crown": "👑",
    "monkey": "🐵", "pig": "🐷",
}  # fmt: skip

COLOUR_NAMES = {name.id: name for name in (
    pmsg("colour", "red"), pmsg("colour", "blue"), pmsg("colour", "yellow"),
    pmsg("colour", "green"), pmsg("colour", "purple"), pmsg("colour", "orange"),
    pmsg("colour", "cyan"), pmsg("colour", "pink"),
)}  # fmt: skip

SYMBOL_NAMES = {name.id: name for name in (
    pmsg("symbol", "dog"), pmsg("symbol", "frog"), pmsg("symbol", "rocket"),
    pmsg("symbol", "panda"), pmsg("symbol", "apple"), pmsg("symbol", "whale"),
    pmsg("symbol", "bee"), pmsg("symbol", "train"), pmsg("symbol", "balloon"),
    pmsg("symbol", "cactus"), pmsg("symbol", "penguin"), pmsg("symbol", "banana"),
    pmsg("symbol", "octopus"), pmsg("symbol", "ball"), pmsg("symbol", "tiger"),
    pmsg("symbol", "rainbow"), pmsg("symbol", "turtle"), pmsg("symbol", "rabbit"),
    pmsg("symbol", "mushroom"), pmsg("symbol", "chick"), pmsg("symbol", "elephant"),
    pmsg("symbol", "strawberry"), pmsg("symbol", "dolphin"), pmsg("symbol", "fish"),
    pmsg("symbol", "cat"), pmsg("symbol", "sunflower"), pmsg("symbol", "cow"),
    pmsg("symbol", "ladybird"), pmsg("symbol", "koala"), pmsg("symbol", "melon"),
    pmsg("symbol", "snake"), pmsg("symbol", "horse"), pmsg("symbol", "bear"),
    pmsg("symbol", "crown"), pmsg("symbol", "monkey"), pmsg("symbol", "pig"),
)}  # fmt: skip
