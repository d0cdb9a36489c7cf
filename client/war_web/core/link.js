// A websocket to the page's own server that stays open: it pings, notices silence and redials.

import { closeReason } from "../presenter/failures.js";
import { say } from "./language.js";
/** @import { Command, ServerEvent } from "./types.js" */
import { ownUrl } from "./own_address.js";
import { keepSpare, takeSocket } from "./socket.js";

const TICK_MS = 250;
// A page that has heard from the server within this long need not ask.
const QUIET_MS = 2000;
// Even then, so that the round trip that others see stays fresh.
const PING_EVERY_MS = 15_000;
// A link is given up once both this and the next have passed.
const SILENCE_MS = 5000;
const ANSWER_WITHIN_MS = 3000;
const RETRY_DELAYS_MS = [50, 200, 500, 1000];
const BRIEF_STAY_MS = 1000;
// In turn: quick to recover, yet open to slow links.
const DIAL_TIMEOUTS_MS = [1500, 1500, 6000];
const POLL_AFTER_FAILURES = 2;
const FIRST_FINAL_CLOSE_CODE = 4000;

/**
 * @typedef {object} Owner
 * @property {() => void} opened
 * @property {(events: ServerEvent[]) => void} received
 * @property {(code: number, reason: string, final: boolean) => void} lost With the reason in words.
 */

export class Link {
  /** @type {WebSocket | null} */ #socket = null;
  /** @type {number | null} */ #rttMs = null;
  /** Whether plain HTTP last got through. If so, and dials still fail, websockets are blocked. */
  serverAnswers = false;
  #heardAt = performance.now();
  #owner;
  // The first ping since anything was heard.
  #askedAt = 0;
  #pingDueAt = 0;
  #tickedAt = 0;
  #joinedAt = 0;
  #lastStayWasBrief = false;
  #failures = 0;
  // It ends a dial that hangs, or begins the next.
  #timer = 0;
  #ticker = setInterval(() => this.#tick(), TICK_MS);
  #isClosed = false;

  /** @param {Owner} owner */
  constructor(owner) {
    this.#owner = owner;
    this.#dial();
  }

  /** @type {(command: Command) => boolean} */
  send(command) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(command));
    return true;
  }

  get silentMs() {
    return performance.now() - this.#heardAt;
  }

  /** Ask for a sign of life, unless one is awaited already. */
  probe() {
    if (!this.#askedAt) this.#ping(PING_EVERY_MS);
  }

  close() {
    this.#isClosed = true;
    clearInterval(this.#ticker);
    this.#hangUp();
  }

  /** Closes this link, and leaves its socket to the next, with any answer that is still due. */
  handOver() {
    keepSpare(this.#detach());
    this.close();
  }

  /** @type {(code: number, reason: string) => void} */
  drop(code, reason) {
    const final = code >= FIRST_FINAL_CLOSE_CODE;
    this.#hangUp();
    if (final || this.#isClosed) this.close();
    else this.#timer = setTimeout(() => this.#dialOnceUp(reason), this.#nextDelayMs());
    this.#owner.lost(code, reason, final);
  }

  /** The twin of `backoff.py`. */
  #nextDelayMs() {
    if (this.#joinedAt) {
      const isBrief = performance.now() - this.#joinedAt < BRIEF_STAY_MS;
      // A server that lets us in and closes, again and again, must not make a hot loop.
      if (!(isBrief && this.#lastStayWasBrief)) this.#failures = 0;
      [this.#joinedAt, this.#lastStayWasBrief] = [0, isBrief];
    }
    const longestMs = RETRY_DELAYS_MS[Math.min(this.#failures++, RETRY_DELAYS_MS.length - 1)];
    return (longestMs * (1 + Math.random())) / 2;
  }

  /**
   * Firefox delays a dial by more for each that has failed, so a long outage is sat out over HTTP.
   * @param {string} reason If the server gave one, it is up.
   */
  async #dialOnceUp(reason) {
    if (!reason && this.#failures >= POLL_AFTER_FAILURES) {
      const request = new AbortController();
      const timer = setTimeout(() => request.abort(), this.#patienceMs());
      const answer = await fetch(ownUrl("healthz"), { signal: request.signal }).catch(() => null);
      clearTimeout(timer);
      this.serverAnswers = answer !== null && answer.status < 500;
      if (this.#isClosed) return;
      if (!this.serverAnswers) return this.drop(1006, "");
    }
    this.#dial();
  }

  #patienceMs() {
    return DIAL_TIMEOUTS_MS[(this.#failures + 2) % DIAL_TIMEOUTS_MS.length];
  }

  #dial() {
    const socket = takeSocket();
    this.#socket = socket;
    this.#timer = setTimeout(() => this.drop(1006, ""), this.#patienceMs());
    socket.onopen = () => {
      clearTimeout(this.#timer);
      this.#heardAt = this.#tickedAt = performance.now();
      this.serverAnswers = false;
      this.#owner.opened();
      // The next reports the round trip that this one measures.
      this.#ping(QUIET_MS);
    };
    socket.onmessage = ({ data }) => {
      const now = performance.now();
      [this.#heardAt, this.#askedAt] = [now, 0];
      /** @type {ServerEvent[]} */
      const events = JSON.parse(data);
      for (const event of events) {
        if (event.type === "joined") this.#joinedAt = now;
        if (event.type === "pong" && typeof event.id === "number") {
          this.#rttMs = Math.min(60_000, Math.round(now) - event.id);
        }
      }
      this.#owner.received(events);
    };
    socket.onclose = ({ code, reason }) => this.drop(code, say(...closeReason(reason)));
    // Not at once, as the owner does not hold this link yet.
    const open = () => socket.onopen?.(new Event("open"));
    if (socket.readyState === WebSocket.OPEN) queueMicrotask(open);
  }

  #tick() {
    if (!this.#socket || this.#socket.readyState === WebSocket.CONNECTING) return;
    const now = performance.now();
    // After a sleep, an answer may lie unread.
    if (now - this.#tickedAt > SILENCE_MS) this.#askedAt = 0;
    this.#tickedAt = now;
    if (!this.#askedAt) {
      if (this.silentMs >= QUIET_MS || now >= this.#pingDueAt) this.#ping(PING_EVERY_MS);
    } else if (this.silentMs >= SILENCE_MS && now - this.#askedAt >= ANSWER_WITHIN_MS) {
      this.drop(1006, "");
    }
  }

  /** @param {number} nextInMs */
  #ping(nextInMs) {
    const now = performance.now();
    [this.#askedAt, this.#pingDueAt] = [now, now + nextInMs];
    this.send({ type: "ping", id: Math.round(now), rtt_ms: this.#rttMs });
  }

  #hangUp() {
    clearTimeout(this.#timer);
    this.#detach()?.close();
  }

  #detach() {
    const socket = this.#socket;
    if (socket) socket.onopen = socket.onmessage = socket.onclose = null;
    this.#socket = null;
    return socket;
  }
}
