// The table for a child who cannot read: large cards, faces, and one large button for each player.
// Its words are for the adult beside them, and nothing depends on them.

import { say } from "../core/language.js";
import { msg, pmsg } from "../core/messages.js";
/** @import { Session } from "../core/session.js" */
/** @import { Game, Maybe, Message, Part, Press, Stack } from "../core/types.js" */
import { HURRIED } from "../presenter/banner.js";
import { sayBriefly } from "../presenter/names.js";
import { label } from "../presenter/people.js";
import * as play from "../presenter/play.js";
import { level, tableOutcome } from "../presenter/tournament.js";
import { lanesShown } from "../presenter/turning.js";
import { contestBar } from "../widgets/banner.js";
import { card, countable, lay } from "../widgets/cards.js";
import { fitContent, h, setClasses, setStyle, setText, show } from "../widgets/dom.js";
import { badge, dressed, memberAt } from "../widgets/looks.js";
import { inPoints, seatName } from "../widgets/seat.js";
import { asAnswer, asPad } from "../widgets/touch.js";
import { flipLabel, promptFor } from "./classic.js";
import { padOfKey, seatedHere } from "./halves.js";
/** @import { Moment, Moments } from "./moments.js" */
import { TRY_AGAIN, WHICH_IS_HIGHEST } from "./moments.js";

const SEAT_EM = { width: 4.4, height: 10 };
const SAME_EM = 2.3;
const MISSES_BEFORE_A_HINT = 2;
// Nobody who has looked at the cards is quicker.
const TIME_TO_LOOK_MS = 300;
const SWORDS = "⚔\ufe0f";

/** @type {(session: Session, moments: Moments) => Part} */
export function firstGameTable(session, moments) {
  const liveGame = () => /** @type {Game} */ (session.view.game);
  const seated = seatedHere(session);
  const ours = seated.map(({ seat }) => seat);
  const order = [...new Set([...ours, ...liveGame().players.keys()])];
  const places = order.map((seat) => place(session, moments, seat));
  const same = answer(moments, null, h("button", "same", "="));
  same.element.setAttribute("aria-label", say(pmsg("two cards", "The same")));
  const sign = h("div", "sign", same.element, h("span", { ariaHidden: "true" }, SWORDS));
  const cells = places.map(({ element }) => element);
  cells.splice(order.length === 2 ? 1 : order.length, 0, sign);
  const arena = h("div", "arena", ...cells);
  fitContent(arena, shapesFor(order.length));
  const pads = seated.map((player, half) => deck(player, moments, half ? "far" : "near"));
  const caption = h("p", "caption");
  const contest = contestBar(session, order, () => figuresOf(session, moments.now).scores);
  const element = h(
    "div",
    `table first-game ${pads.length > 1 ? "for-two" : ""} ${order.length > 6 ? "crowd" : ""}`,
    h("div", "middle", contest.element, arena, caption),
    ...pads.map((pad) => pad.element),
  );
  /** @type {Moment | undefined} */
  let gathered;
  const update = () => {
    const { now } = moments;
    for (const part of [contest, ...places, same, ...pads]) part.update();
    const game = now?.game ?? liveGame();
    const isShown = now?.stage === "shown";
    const won = isShown && now.event.type === "round_over" ? now.event : null;
    if (won && gathered !== now) {
      gathered = now;
      aimCards(arena, places[order.indexOf(won.winners[0])].face);
    }
    setClasses(element, {
      moment: now,
      asking: now?.stage === "asking",
      "at-war": isShown ? !won : game.at_war.length,
      clash: isShown && !won,
      gathering: won,
      spoils: won?.depth,
    });
    setText(caption, sayBriefly(game.names, ...captionFor(session, now, seated[0] ?? session)));
  };
  /** @type {Press} */
  const press = (key, isHeld) => {
    const pad = pads.find((_, half) =>
      pads.length > 1 ? padOfKey(key, half) >= 0 : key === "Space",
    );
    const picked = { ArrowLeft: order[0], ArrowRight: order[1], ArrowDown: null }[key];
    const picks = picked !== undefined && order.length === 2;
    if (!isHeld && picks) moments.pick(picked);
    if (!isHeld) pad?.flip();
    return picks || Boolean(pad);
  };
  return { element, update, press };
}

/** @param {number} seats Each way to lay them out in rows, with the sign for "the same". */
function shapesFor(seats) {
  const byColumns = Array.from({ length: seats }, (_, fewer) => ({
    widthEm: (fewer + 1) * SEAT_EM.width + SAME_EM,
    heightEm: Math.ceil(seats / (fewer + 1)) * SEAT_EM.height,
  }));
  return byColumns.slice(1);
}

/** @type {(session: Session, moment?: Moment) => Pick<Game, "counts" | "scores">} */
function figuresOf({ view }, moment) {
  if (moment?.stage === "shown") return moment.event;
  const { counts, scores, lanes } = moment?.game ?? /** @type {Game} */ (view.game);
  return { scores, counts: counts.map((count, seat) => count - lanes[seat].length) };
}

/** @type {(session: Session, moment: Moment | undefined, seat: number) => Stack} */
function stackOf({ view, ours }, moment, seat) {
  if (!moment) {
    const game = /** @type {Game} */ (view.game);
    return [...game.table[seat], ...lanesShown(view, game, ours)[seat]];
  }
  const { event, stage } = moment;
  const hidden =
    event.type === "round_over" && stage === "shown" ? [...(event.face_down[seat] ?? [])] : [];
  return event.table[seat].map((name) => name ?? hidden.shift() ?? null);
}

/** @type {(session: Session, moment: Moment | undefined, player: Session) => Maybe<Message>[]} */
function captionFor(session, moment, player) {
  const { view, ours } = session;
  const game = /** @type {Game} */ (view.game);
  if (!moment) {
    if (view.result) return [tableOutcome(view, ours)];
    if (game.hurried) return [HURRIED];
    return game.paused
      ? [play.pause(game.paused)]
      : [level(view), ...promptFor(seatedHere(session).find((one) => one.canFlip) ?? player, game)];
  }
  const { event, stage, misses } = moment;
  if (stage === "turning") return [];
  if (stage === "asking") return [misses.length > 0 && TRY_AGAIN, WHICH_IS_HIGHEST];
  if (event.type === "war") return [play.war(event.depth)];
  return [play.takes(game, event.winners, event.pot.length, ours)];
}

/** @type {(moments: Moments, value: number | null, element: HTMLButtonElement) => Part} */
function answer(moments, value, element) {
  const isOpen = () => {
    const { stage, question } = moments.now ?? {};
    return stage === "asking" && (value === null || question?.seats.includes(value));
  };
  const since = () => (moments.now?.since ?? 0) + TIME_TO_LOOK_MS;
  asAnswer(element, since, () => isOpen() && moments.pick(value));
  const update = () => {
    const { misses = [], question } = (isOpen() && moments.now) || {};
    element.setAttribute("aria-disabled", String(!isOpen()));
    setClasses(element, {
      open: isOpen(),
      missed: misses.includes(value),
      hinted: misses.length >= MISSES_BEFORE_A_HINT && question?.highest === value,
    });
  };
  return { element, update };
}

/** @type {(session: Session, moments: Moments, seat: number) => Part & { face: HTMLElement }} */
function place(session, moments, seat) {
  const [face, name, count] = [badge(), seatName(session, seat), h("span", "count")];
  const [gain, pot] = [h("span", "gain"), h("span", "pot")];
  const slot = answer(moments, seat, h("button", "slot"));
  const head = h("div", "head", face, count, gain);
  const element = h("div", "place", head, name.element, slot.element, pot);
  element.dataset.seat = String(seat);
  const update = () => {
    const { now } = moments;
    const { view, ours } = session;
    const game = now?.game ?? /** @type {Game} */ (view.game);
    const stack = stackOf(session, now, seat);
    const top = stack.at(-1);
    for (const part of [element, face]) dressed(part, memberAt(view, seat));
    name.update();
    slot.update();
    show(slot.element, [game.round, stack.length, top], () => [
      top !== undefined && h("span", top ? "turner" : "lying", card(null), top && countable(top)),
    ]);
    const text = top ? play.card(top) : msg("a face-down card");
    const spoken = msg("{name}: {card}.", { name: label(game, seat, ours), card: text });
    slot.element.setAttribute("aria-label", say(spoken));
    slot.element.setAttribute("aria-hidden", String(top === undefined));
    slot.element.tabIndex = top === undefined ? -1 : 0;
    lay(pot, stack.slice(0, -1));
    setStyle(pot, "--cards", Math.max(2, stack.length - 1));
    const { counts, scores } = figuresOf(session, now);
    if (view.rules.scoring === "points") show(count, [scores[seat]], () => inPoints(scores[seat]));
    else setText(count, String(counts[seat]));
    const round = now?.stage === "shown" && now.event.type === "round_over" ? now.event : null;
    const won = round?.winners.includes(seat);
    setText(gain, won ? "★" : "");
    setClasses(element, { won, aside: game.at_war.length && !game.at_war.includes(seat) });
  };
  return { element, update, face };
}

/** @type {(arena: HTMLElement, face: HTMLElement) => void} The style sheet flies them there. */
function aimCards(arena, face) {
  const to = face.getBoundingClientRect();
  for (const each of arena.querySelectorAll(".slot, .pot")) {
    const from = each.getBoundingClientRect();
    const element = /** @type {HTMLElement} */ (each);
    setStyle(element, "--to-x", `${to.x + to.width / 2 - from.x - from.width / 2}px`);
    setStyle(element, "--to-y", `${to.y + to.height / 2 - from.y - from.height / 2}px`);
  }
}

/** @type {(player: Session, moments: Moments, side: string) => Part & { flip: () => void }} */
function deck(player, moments, side) {
  // Whoever the table is flipping for can take over at any time.
  const flip = () => (!moments.now || player.me?.idle) && player.flip();
  const face = badge();
  const pile = h("span", { className: "pile", ariaHidden: "true" }, card(null), face);
  const finger = h("span", { className: "finger", ariaHidden: "true" }, "👆");
  const properties = { className: `hand deck ${side}`, ariaLabel: flipLabel(player) };
  const element = asPad(h("button", properties, pile, finger), flip);
  fitContent(element, [{ widthEm: 6.8, heightEm: 6.8 }]);
  const update = () => {
    const ready = !moments.now && player.canFlip;
    for (const part of [element, face]) dressed(part, player.me);
    setClasses(element, { ready });
    element.setAttribute("aria-disabled", String(!ready));
  };
  return { element, update, flip };
}
