// What the browser remembers. A token lives here and in messages, and never in a URL.

const SEATS_KEPT = 20;
// The format's version is in the key, so a later format can sit beside this one.
const PREFIX = `war.1.${new URL(".", location.href).pathname}`;

const TAB = String(Math.random());

/** @typedef {{ room: string, name: string, token: string }} SavedSeat */

/** @type {(key: string, storage?: "localStorage" | "sessionStorage") => any} */
export function recall(key, storage = "localStorage") {
  try {
    return JSON.parse(window[storage].getItem(PREFIX + key) ?? "null");
  } catch {
    // Storage may be switched off; the game works without it.
    return null;
  }
}

/** @type {(key: string, value: unknown, storage?: "localStorage" | "sessionStorage") => void} */
export function remember(key, value, storage = "localStorage") {
  try {
    window[storage].setItem(PREFIX + key, JSON.stringify(value));
  } catch {}
}

/** @returns {SavedSeat[]} The newest first. */
export function seats() {
  const kept = recall("seats");
  return Array.isArray(kept) ? kept : [];
}

/** @returns {Record<string, string>} For each seat that is open, by token, the tab that has it. */
const openSeats = () => recall("open") ?? {};

/** @param {SavedSeat} seat */
export const isOpen = (seat) => seat.token in openSeats();

/** @param {string} room Those that no tab has come first. */
export const seatsIn = (room) =>
  seats()
    .filter((seat) => seat.room === room)
    .sort((a, b) => Number(isOpen(a)) - Number(isOpen(b)));

/**
 * The seat to go straight back to, unless there is doubt about who this is.
 * @type {(room: string) => SavedSeat | undefined}
 */
export function seatToResume(room) {
  const own = recall("seat", "sessionStorage");
  if (own?.room === room) {
    // A duplicated tab inherits its own seat too, while the first still has it.
    const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
      performance.getEntriesByType("navigation")
    );
    return !isOpen(own) || arrival?.type === "reload" ? own : undefined;
  }
  const vacant = seatsIn(room).filter((seat) => !isOpen(seat));
  return vacant.length === 1 ? vacant[0] : undefined;
}

/** @type {(token: string, isHere: boolean) => void} */
export function markOpen(token, isHere) {
  const known = seats().map((seat) => seat.token);
  const others = Object.entries(openSeats()).filter(
    ([of, tab]) => known.includes(of) && tab !== TAB,
  );
  remember("open", Object.fromEntries(isHere ? [...others, [token, TAB]] : others));
}

/** @param {SavedSeat} seat */
export function keepSeat(seat) {
  forgetSeat(seat.token);
  remember("attempt", null, "sessionStorage");
  remember("seat", seat, "sessionStorage");
  remember("seats", [seat, ...seats()].slice(0, SEATS_KEPT));
  markOpen(seat.token, true);
}

/** The seat stays on offer, but a reload no longer takes it. */
export const disownSeat = () => remember("seat", null, "sessionStorage");

/** @param {string} token */
export function forgetSeat(token) {
  const others = seats().filter((seat) => seat.token !== token);
  disownSeat();
  remember("seats", others);
}

/**
 * The key to enter a room with. Until an attempt is answered, it keeps its key, even over a reload.
 * @type {(attempt: import("./types.js").Message) => string}
 */
export function keyFor({ type, room, name, mode, rules }) {
  const what = JSON.stringify([type, room, name, mode, rules]);
  const kept = recall("attempt", "sessionStorage");
  if (kept?.what === what) return kept.key;
  const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
  const key = bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
  remember("attempt", { what, key }, "sessionStorage");
  return key;
}
