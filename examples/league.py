"""Three bots race five times on a server of their own, and the results are saved as JSON.

python examples/league.py results.json
"""

import argparse
import asyncio
import json
from pathlib import Path

import war_client
import war_server
from war_protocol import Rules, commands

GAMES = 5
SPEED = 20
THINKING_S = {"Hare": 0.1, "Fox": 0.2, "Tortoise": 0.4}  # After each flip, at ordinary speed.


async def play(client: war_client.Client, thinking_s: float) -> None:
    while await client.wait_for_turn():
        client.flip()
        await asyncio.sleep(thinking_s / SPEED)


async def league() -> list[dict[str, object]]:
    rules = Rules(mode="speed", round_limit=20)
    async with (
        war_server.serve(speed=SPEED) as server,
        war_client.create(server.url, "Hare", rules) as hare,
        war_client.join(hare.invite, "Fox") as fox,
        war_client.join(hare.invite, "Tortoise") as tortoise,
    ):
        bots = {"Hare": hare, "Fox": fox, "Tortoise": tortoise}
        for _ in range(GAMES):
            await hare.do(commands.Start())  # Whoever creates a room is its host.
            await asyncio.gather(*(play(bot, THINKING_S[name]) for name, bot in bots.items()))
        past = await war_client.history(hare.invite)
    return [
        {
            "game": game.number,
            "rounds": game.rounds,
            "winners": [player.name for player in game.players if player.won],
            "cards": {player.name: player.score for player in game.players},
        }
        for game in reversed(past.games)
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Let three bots race, and save the results.")
    parser.add_argument("file", type=Path, help="where the JSON goes")
    file = parser.parse_args().file
    results = asyncio.run(league())
    file.write_text(json.dumps(results, indent=2) + "\n", encoding="utf-8")
    print(f"Saved {len(results)} games in {file}.")
