// What both tables show of a seat: its name, its share of the deck, and whether it is in play.

/** @import { Session } from "./session.js" */
/** @import { Game } from "./types.js" */
import { h, setClasses, setText } from "./dom.js";

/**
 * @param {Session} session
 * @param {number} seat
 * @param {HTMLElement} element
 */
export function seatParts(session, seat, element) {
  const [name, count, share] = [h("bdi", "name"), h("span", "count"), h("span", "share")];
  const parts = {
    name,
    count,
    share,
    /** @returns {string} A word for what is the matter with the seat, if anything. */
    update() {
      const { members, rules } = session.view;
      const game = /** @type {Game} */ (session.view.game);
      const member = members.find(({ id }) => id === game.players[seat]);
      const out = !game.counts[seat] && !game.table[seat].length;
      // At a big table nobody holds much of the deck, so a full bar is four fair shares.
      const deck = game.counts.reduce((a, b) => a + b) + game.table.flat().length;
      const full = Math.max(...game.counts, deck * Math.min(1, 4 / game.counts.length));
      // In classic mode a flipped card is as good as in the pot.
      const held = game.counts[seat] - (rules.mode === "classic" ? game.lanes[seat].length : 0);
      const points = rules.scoring === "points" ? ` · ${game.scores[seat]} pt` : "";
      setText(name, seat === session.seat ? "You" : game.names[seat]);
      setText(count, `${held}${points}`);
      share.style.setProperty("--share", String(held / full));
      const fighting = game.at_war.includes(seat);
      const aside = out || (game.at_war.length && !fighting);
      setClasses(element, { out, aside, fighting, mine: seat === session.seat });
      return out ? "out" : member?.away ? "away" : member?.idle ? "idle" : "";
    },
  };
  return parts;
}
