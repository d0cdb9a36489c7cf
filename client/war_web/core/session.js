// A place in a room, across any number of connections.

import { asTyped, causeOf, explained, seatIsAway } from "../presenter/failures.js";
import { switchedOff } from "../presenter/menu.js";
import { refusal } from "../presenter/refusals.js";
/** @import { Command, CommandName, Error, Hello, Joined,
  Member, Ok, Online, ServerEvent, View } from "./types.js" */
import { isOffered } from "./actions.js";
import { noteRoom, passOf } from "./known_rooms.js";
import { say, shownName } from "./language.js";
import { Link } from "./link.js";
import { isLoopback, ownUrl } from "./own_address.js";
import { reduce } from "./reducer.js";
import {
  disownSeat,
  forgetSeat,
  keepSeat,
  keyFor,
  markOpen,
  noteLeaving,
  noteVisit,
} from "./saved_state.js";
import { tables } from "./tables.js";
import { mayFlip, mayTap } from "./turns.js";

const PASSING_ERRORS = ["server_full", "too_many_guesses", "too_fast", "cannot_save"];
/** @type {Record<number, string>} */
const CLOSE_NAMES = { 4000: "replaced", 4001: "kicked", 4004: "room_closed", 4005: "banned" };
const SEAT_IS_GONE = [
  "left",
  "kicked",
  "by_operator",
  "timed_out",
  "handed_over",
  "bad_token",
  "no_such_room",
  "room_closed",
];
const WORTH_NOTING = ["joined", "invite_changed", "game_over", "keeping_changed"];
const DIALS_BEFORE_ADVICE = 3;
const DIALS_A_REASON_LASTS = 15;
const LEAVE_TIMEOUT_MS = 3000;
const PROBE_AFTER_MS = 300;
const STALLED_AFTER_MS = 800;

/**
 * @typedef {object} Listener
 * @property {(event: ServerEvent, before: View | null) => void} event
 * @property {() => void} changed Once for each message, and when the link drops.
 * @property {(cause: string, problem: string) => void} ended
 */

/** @type {(hello: Hello) => Hello} */
function withSecrets(hello) {
  if (hello.type === "resume") return hello;
  const key = keyFor(hello);
  return hello.type === "join" ? { ...hello, key, pass: passOf(hello.room) } : { ...hello, key };
}

/** @type {(joined: Joined) => boolean} Older than the one that served this page. */
const isOlderServer = ({ features = [] }) => tables.features.some((f) => !features.includes(f));

export class Session {
  // Set by the first event.
  view = /** @type {View} */ (/** @type {unknown} */ (null));
  player = "";
  pass = "";
  /** @type {Error | undefined} On the way in. */ refusal;
  invite = "";
  /** @type {string[]} The invite's QR code, if it came with one. */ qr = [];
  /** @type {Online | null} Of a tunnel, where the host can open one. */
  online = null;
  connected = false;
  trouble = "";
  /** @type {Record<string, number>} */ pings = {};
  /** @type {string[]} */ switchedOff = [];
  /** @type {import("./sitting.js").Sitting | undefined} A shared screen has none. */ sitting;
  /** @type {Joined | undefined} The latest. */ greeting;
  /** @type {import("./types.js").HistoryEvent[]} By page, as last answered. */ history = [];
  /** @type {Hello} */ #hello;
  #listener;
  #link;
  #tapsInFlight = 0;
  // Of the next card, by the taps that have been answered.
  #fill = 0;
  #clockAt = 0;
  #dials = 0;
  // Dials that have failed since the server last gave a reason.
  #unexplained = 0;
  #dealAt = 0;
  #commands = 0;
  /** @type {Map<string, (refusal: string) => void>} By id. */
  #unanswered = new Map();
  /** @type {(() => void)[]} */ #awaitingReturn = [];
  #life = new AbortController();
  // Without it, a lull in a race could not be told from a stall.
  #prober = setInterval(() => {
    if (this.isRacing && this.#link.silentMs > PROBE_AFTER_MS) this.#link.probe();
  }, PROBE_AFTER_MS / 2);

  /**
   * @param {Hello} hello
   * @param {Listener} listener
   */
  constructor(hello, listener) {
    this.#hello = withSecrets(hello);
    this.#listener = listener;
    this.#link = new Link({
      opened: () => this.#link.send(this.#hello),
      received: (events) => {
        for (const event of events) if (!this.#life.signal.aborted) this.#apply(event);
        if (!this.view || this.#life.signal.aborted) return;
        // A phone may close a page with no warning, so leaving is too late for this.
        if (events.some(({ type }) => WORTH_NOTING.includes(type))) this.#noteVisit();
        listener.changed();
      },
      lost: (code, reason, final) => this.#lost(code, reason, final),
    });
    const { signal } = this.#life;
    addEventListener("pagehide", () => this.#noteLeaving(), { signal });
    // A browser keeps the socket of a page that it has put to sleep, and the table would wait.
    const hangUp = () => this.connected && this.#link.drop(1001, "");
    addEventListener("pagehide", hangUp, { signal });
    document.addEventListener("freeze", hangUp, { signal });
    addEventListener("pageshow", () => this.view && markOpen(this.token, true), { signal });
  }

  /** @returns {Member | undefined} */
  get me() {
    return this.view.members.find((member) => member.id === this.player);
  }

  /** @returns {Session[]} This one, and that of a second player at this device. */
  get here() {
    const both = this.sitting?.sessions.filter(({ view }) => view);
    return both?.includes(this) ? both : [this];
  }

  /** The players at this device. */
  get ours() {
    return this.me?.screen ? [] : this.here.map(({ player }) => player);
  }

  /** -1 for someone who is not in the game. */
  get seat() {
    return this.view.game?.players.indexOf(this.player) ?? -1;
  }

  /** Whether the host is at this device. */
  get isHost() {
    return this.here.some(({ player }) => player === this.view.host);
  }

  /** Whether strangers are still being sent here. */
  get awaitsMatch() {
    const { quick_match, phase, public: isPublic, locked } = this.view;
    return quick_match && phase === "lobby" && isPublic && !locked;
  }

  /** @type {(command: CommandName, target?: Member) => boolean} */
  offers(command, target) {
    const { player } = this.#senderOf(command);
    return !this.whyOff(command) && isOffered(command, this.view, player, target);
  }

  /** @param {CommandName} command Empty unless the server's operator has switched it off. */
  whyOff(command) {
    return say(switchedOff(this.view, this.ours, { switched_off: this.switchedOff })[command]);
  }

  get startsInMs() {
    return Math.max(0, (this.view.game?.starts_in_ms ?? 0) - (performance.now() - this.#clockAt));
  }

  get dealsInMs() {
    const { deals_in_ms: then } = this.view;
    return then == null ? null : Math.max(0, then - (performance.now() - this.#dealAt));
  }

  /** What to try, once it is clear that the server cannot be reached. */
  get advice() {
    return this.#unexplained >= DIALS_BEFORE_ADVICE ? say(...explained(this.#whyUnreachable)) : "";
  }

  /** The new invite, once this page's own address has stopped working. */
  get movedTo() {
    const isElsewhere = this.invite && new URL(this.invite).origin !== location.origin;
    return this.advice && isElsewhere && !isLoopback(location.href) ? this.invite : "";
  }

  /** In a race even a second's silence costs cards, so it is shown long before the link is given up. */
  get stalled() {
    return this.isRacing && this.#link.silentMs > STALLED_AFTER_MS;
  }

  get timeLeftMs() {
    const { game } = this.view;
    if (game?.time_left_ms == null) return null;
    const ranMs = game.paused ? 0 : performance.now() - this.#clockAt - game.starts_in_ms;
    return Math.max(0, game.time_left_ms - Math.max(0, ranMs));
  }

  get tapPercent() {
    return this.view.rules.mode === "speed" ? (this.me?.tap_percent ?? 100) : 100;
  }

  /** The cards that unanswered taps will turn. */
  get flipsInFlight() {
    return Math.floor((this.#fill + this.#tapsInFlight * this.tapPercent) / 100);
  }

  /** How much of the next card is tapped for, in percent. A tap shows in it at once. */
  get fill() {
    return (this.#fill + this.#tapsInFlight * this.tapPercent) % 100;
  }

  get canFlip() {
    return this.connected && mayFlip(this.view, this.seat, this.flipsInFlight, this.startsInMs);
  }

  /** @type {(command: Command) => boolean} Nothing is replayed after a drop. */
  send(command) {
    const sender = this.#senderOf(command.type);
    return sender.connected && sender.#link.send(command);
  }

  flip() {
    const may = this.isRacing ? mayTap : mayFlip;
    const isWanted = may(this.view, this.seat, this.flipsInFlight, this.startsInMs);
    // `flipped` answers a tap that turns a card. Only under a handicap may one turn none.
    const ack = this.tapPercent < 100 || undefined;
    const sent = isWanted && this.send({ type: "flip", id: "flip", ack });
    if (sent) this.#tapsInFlight++;
    // The table got there first; say that we are back all the same.
    else if (this.me?.idle) this.send({ type: "auto_flip", on: this.me.auto });
    return sent;
  }

  /** @type {(command: Command) => Promise<string>} "", or the code of its refusal. */
  do(command) {
    const sender = this.#senderOf(command.type);
    if (sender !== this) return sender.do(command);
    const id = `do ${++this.#commands}`;
    if (!this.send({ ...command, id, ack: true })) return Promise.resolve("disconnected");
    return new Promise((resolve) => this.#unanswered.set(id, resolve));
  }

  /** @returns {Promise<void>} */
  reconnected() {
    return new Promise((resolve) =>
      this.connected ? resolve() : this.#awaitingReturn.push(resolve),
    );
  }

  /** The place is forgotten only when the server says that it is given up. */
  leave() {
    setTimeout(
      () => this.#end("left_offline"),
      this.send({ type: "leave" }) ? LEAVE_TIMEOUT_MS : 0,
    );
  }

  /** To the server it is a drop, so the token keeps the place and its wins. */
  leaveForNow() {
    this.#end("left_for_now");
  }

  /** Keeps the place. */
  close() {
    if (this.#life.signal.aborted) return;
    this.#life.abort();
    clearInterval(this.#prober);
    this.#link.close();
    this.#noteLeaving();
  }

  get isRacing() {
    return this.connected && this.view.phase === "playing" && this.view.rules.mode === "speed";
  }

  get #whyUnreachable() {
    return this.#link.serverAnswers ? "blocked" : "unreachable";
  }

  get token() {
    return this.#hello.type === "resume" ? this.#hello.token : "";
  }

  /** @type {(command: CommandName) => Session} Two at a device share the host's powers. */
  #senderOf(command) {
    const needsHost = tables.actions[command]?.includes("host");
    return (needsHost && this.here.find(({ player }) => player === this.view.host)) || this;
  }

  #noteLeaving() {
    if (!this.view) return;
    noteLeaving(this.token, this.awaitsMatch && this.view.rules.mode);
    this.#noteVisit();
  }

  #noteVisit() {
    noteRoom(this.view, this.pass);
    const rivals = this.view.members.filter(
      ({ id, watching }) => !this.ours.includes(id) && !watching,
    );
    if (!this.me?.screen)
      noteVisit(
        this.token,
        rivals.map(({ name }) => shownName(name)),
      );
  }

  /** @param {ServerEvent} event */
  #apply(event) {
    if (event.type === "joined" && isOlderServer(event)) return this.#end("older_server");
    const before = this.view;
    if (before || event.type === "joined") this.view = reduce(before, event);
    if (["joined", "started", "clock_changed", "following_changed"].includes(event.type))
      this.#clockAt = performance.now();
    if (["joined", "deal_changed"].includes(event.type)) this.#dealAt = performance.now();
    if (event.type === "ok" || event.type === "error") this.#answer(event);
    if (event.type === "joined") this.greeting = event;
    if (event.type === "joined") this.#joined(event);
    else if (event.type === "error" && !this.connected) return this.#refused(event);
    else if (event.type === "member_left" && event.player === this.player) {
      // Only the close that follows tells a kick from a ban.
      return event.reason === "kicked" || this.#end(event.reason);
    } else if (event.type === "pong") this.pings = event.pings;
    else if (event.type === "history") this.history[event.page] = event;
    if (event.type === "joined" || event.type === "invite_changed") {
      const forOthers =
        event.type === "joined" && isLoopback(location.href) ? event.lan_invite : null;
      this.pass = event.pass;
      this.invite = event.invite ?? forOthers ?? `${ownUrl(this.view.room)}#${this.pass}`;
      this.qr = (event.type === "invite_changed" && event.qr) || [];
      this.online = event.online ?? null;
    }
    const ownFlip = event.type === "flipped" && event.seat === this.seat && !event.by_table;
    // An `ok` with no fill follows a `flipped`, which has been counted.
    const isEmptyAnswer = event.type === "error" || (event.type === "ok" && "fill" in event);
    const turnedNoCard = isEmptyAnswer && event.id === "flip";
    if (ownFlip || turnedNoCard) this.#tapsInFlight = Math.max(0, this.#tapsInFlight - 1);
    if (ownFlip) this.#fill = Math.max(0, this.#fill + this.tapPercent - 100);
    else if (event.type === "ok") this.#fill = event.fill ?? this.#fill;
    else if (["started", "game_over"].includes(event.type)) this.#fill = 0;
    if (this.view) this.#listener.event(event, before);
  }

  /** @param {Joined} event */
  #joined({ room, player, token, switched_off = [] }) {
    this.player = player;
    this.switchedOff = switched_off;
    this.connected = true;
    this.trouble = "";
    const name = this.me?.name ?? "";
    this.#hello = { type: "resume", room, token };
    this.#unexplained = 0;
    // A screen is nobody's seat. Its attempt stays open, so a reload gets its place by the key.
    if (!this.me?.screen) keepSeat({ room, name, token });
    for (const resolve of this.#awaitingReturn.splice(0)) resolve();
  }

  /** @param {Ok | Error} answer */
  #answer(answer) {
    const id = String(answer.id);
    this.#unanswered.get(id)?.(answer.type === "error" ? answer.code : "");
    this.#unanswered.delete(id);
  }

  /** @param {Error} error */
  #refused(error) {
    const { code, reason } = error;
    this.refusal = error;
    const said = say(refusal(error));
    if (reason === "away" && "name" in this.#hello)
      this.#end(reason, say(seatIsAway(this.#hello.name)));
    else if (this.view && PASSING_ERRORS.includes(code)) this.#link.drop(1013, said);
    else this.#end(causeOf(code, reason), said);
  }

  /** @type {(code: number, reason: string, final: boolean) => void} */
  #lost(code, reason, final) {
    this.connected = false;
    this.#tapsInFlight = 0;
    this.#dials++;
    this.#unexplained = reason ? 0 : this.#unexplained + 1;
    // A failed redial has no reason of its own, and an old one gives way to advice.
    this.trouble = reason || (this.#unexplained < DIALS_A_REASON_LASTS ? this.trouble : "");
    for (const resolve of this.#unanswered.values()) resolve("disconnected");
    this.#unanswered.clear();
    if (final) this.#end(CLOSE_NAMES[code] ?? "closed", reason);
    else if (this.view) this.#listener.changed();
    else if (this.#dials >= DIALS_BEFORE_ADVICE && !this.token) {
      this.#end(this.trouble ? "closed" : this.#whyUnreachable, this.trouble);
    }
  }

  /** @type {(code: string, said?: string) => void} `said` is the server's, already worded. */
  #end(code, said = "") {
    if (this.#life.signal.aborted) return;
    this.close();
    if (this.token && SEAT_IS_GONE.includes(code)) forgetSeat(this.token);
    else if (code === "replaced") disownSeat();
    this.#listener.ended(code, say(...explained(code, said ? [asTyped(said)] : [])));
  }
}

/**
 * The problem is an error's code, or "". The people are those who could be coming back to the room.
 * The link stays open, for a join to take over.
 * @type {(room: string, heard: (problem: string, people: Member[]) => void) => Link}
 */
export function checkRoom(room, heard) {
  /** @type {Link} */
  const link = new Link({
    opened: () => link.send({ type: "peek", room, pass: passOf(room) }),
    received(events) {
      for (const event of events) {
        if (event.type === "error") heard(event.code, []);
        else if (event.type === "room_found" && event.played_at) heard("", event.people ?? []);
      }
    },
    lost(code) {
      link.close();
      heard(CLOSE_NAMES[code] ?? "", []);
    },
  });
  return link;
}
