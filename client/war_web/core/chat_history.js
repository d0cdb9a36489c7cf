// The chat as this page has heard it. The view's is short, so a muted flood would empty it.

/** @import { ChatLine, ServerEvent, View } from "./types.js" */
import { CHAT_LINES_KEPT } from "./reducer.js";

const SHOWN_KEPT = 100;

/** @typedef {{ chat: ChatLine[], ids: string[] }} Seen A view's own chat, and who was in it. */
/** @typedef {Seen & { lines: ChatLine[] }} Carried */

export class ChatHistory {
  /** @type {ChatLine[]} */ lines = [];
  #isHidden;
  /** @type {Seen} */ #atFirst = { chat: [], ids: [] };

  /**
   * @param {(line: ChatLine) => boolean} isHidden
   * @param {Carried} [carried] From before a reload.
   */
  constructor(isHidden, carried) {
    this.#isHidden = isHidden;
    if (carried) [this.lines, this.#atFirst] = [carried.lines, carried];
  }

  /** @type {(view: View) => Carried} */
  toCarry(view) {
    return { lines: this.lines, ...seenIn(view) };
  }

  get shown() {
    return this.lines.filter((line) => !this.#isHidden(line));
  }

  /** @type {(event: ServerEvent, before: View | null) => ChatLine[]} The lines that are new. */
  note(event, before) {
    if (event.type === "said") return this.#add([event]);
    if (event.type === "joined")
      return this.#catchUp(before ? seenIn(before) : this.#atFirst, event.view);
    if (event.type === "chat_cleared") this.lines = [];
    if (event.type === "member_left" && event.reason === "kicked") {
      this.lines = this.lines.filter((line) => line.player !== event.player);
    }
    return [];
  }

  /** @type {(before: Seen, view: View) => ChatLine[]} The twin of chat_history.py's. */
  #catchUp(before, view) {
    const now = view.chat;
    const still = [...idsIn(view), ...now.map((line) => line.player)];
    // Whoever went meanwhile, and left no line, may have been removed.
    const removed = before.ids.filter((id) => !still.includes(id));
    const stays = (/** @type {ChatLine} */ line) => !removed.includes(line.player);
    const had = before.chat.filter(stays);
    this.lines = this.lines.filter(stays);
    /** @param {number} count */
    const overlapBy = (count) =>
      had.slice(had.length - count).every((line, at) => isSame(line, now[at]));
    let known = Math.min(had.length, now.length);
    while (!overlapBy(known)) known--;
    // Old lines scroll out of a full chat only. From any other, they were cleared.
    if (known === had.length || now.length === CHAT_LINES_KEPT) return this.#add(now.slice(known));
    this.lines = now;
    return now.filter((line) => !had.some((old) => isSame(line, old)));
  }

  /** @param {ChatLine[]} fresh */
  #add(fresh) {
    this.lines = [...this.lines, ...fresh];
    const hidden = this.lines.filter(this.#isHidden).slice(-CHAT_LINES_KEPT);
    const kept = new Set([...this.shown.slice(-SHOWN_KEPT), ...hidden]);
    this.lines = this.lines.filter((line) => kept.has(line));
    return fresh;
  }
}

/** @type {(one: ChatLine, other: ChatLine) => boolean} */
const isSame = (one, other) => one.player === other.player && one.text === other.text;

/** @param {View} view */
const idsIn = ({ members, lapsed }) => [...members, ...lapsed].map(({ id }) => id);

/** @type {(view: View) => Seen} */
const seenIn = (view) => ({ chat: view.chat, ids: idsIn(view) });
