"""A bot that joins a room and plays one game, classic or speed.

python examples/bot.py http://192.168.1.20:8765/KQTZB
"""

import asyncio
import sys

import war_client


async def play(invite: str) -> None:
    async with await war_client.join(invite, "Robot") as client:
        print(f"In room {client.view.room}, waiting for the deal.")
        while await client.wait_for_turn():
            client.flip()
            await asyncio.sleep(0.2)  # Five flips a second: a fair match for a person.

        game, result = client.view.game, client.view.result
        if game and result:
            outcome = "won" if client.seat in result.winners else "lost"
            print(f"I {outcome} after {game.round} rounds.")
        await client.leave()


if __name__ == "__main__":
    try:
        asyncio.run(play(sys.argv[1]))
    except war_client.Failure as failure:
        sys.exit(failure.message)
