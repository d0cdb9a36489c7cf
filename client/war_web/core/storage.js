// Every key that the page stores in the browser. A value of the wrong type reads as a missing one.

// The format's version is in the key, so a later format can sit beside this one.
const PREFIX = `war.1.${new URL(".", location.href).pathname}`;

/** @param {unknown} value */
const text = (value) => (typeof value === "string" ? value : "");

/** @param {unknown} value */
const flag = (value) => value === true;

/** @type {(value: any) => Record<string, string>} */
const textsByKey = (value) => (value?.constructor === Object ? value : {});

/** @type {<F extends string>(...fields: F[]) => (value: any) => Record<F, string> | null} */
function record(...fields) {
  return (value) => (fields.every((field) => typeof value?.[field] === "string") ? value : null);
}

/** @type {<T>(read: (value: unknown) => T | null) => (value: unknown) => T[]} */
function listOf(read) {
  return (value) => (Array.isArray(value) ? value.filter(read) : []);
}

const seat = record("room", "name", "token");

/** @typedef {{ name: string, wins: number }} Person */
/** @type {(value: any) => { room: string, pass: string, people: Person[], kept: boolean } | null} */
function knownRoom(value) {
  /** @param {any} person */
  const isPerson = (person) => record("name")(person) && Number.isInteger(person.wins);
  const hasPeople = Array.isArray(value?.people) && value.people.every(isPerson);
  return hasPeople && record("room", "pass")(value) ? value : null;
}

/** @type {(value: any) => (import("./chat_history.js").Carried & { token: string }) | null} */
function carriedChat(value) {
  /** @param {unknown} lines */
  const areLines = (lines) => Array.isArray(lines) && lines.every(record("player", "name", "text"));
  const isWhole = areLines(value?.lines) && areLines(value.chat) && Array.isArray(value.ids);
  return isWhole && record("token")(value) ? value : null;
}

const KEYS = {
  name: { read: text },
  second_name: { read: text },
  seats: { read: listOf(seat) },
  // The rooms that those seats are in.
  rooms: { read: listOf(knownRoom) },
  // The tokens of two seats that were last played together at this device.
  pairs: { read: listOf(record("first", "second")) },
  // How two sit at this device, once they have said: "side_by_side" or "face_to_face".
  seating: { read: text },
  // For each seat that is open, by token, the tab that has it.
  open: { read: textsByKey },
  // How each seat was left: against whom, and when, as an ISO date.
  visits: { read: listOf(record("token", "rivals", "at")) },
  // The quick match that was last left before its deal, and when, as an ISO date.
  left_match: { read: record("token", "name", "mode", "at") },
  // Browsers may hold either of these two as `muted`, where only the type tells which it is.
  sound_off: { read: flag, formerly: "muted" },
  chat_mutes: { read: listOf(record("seat", "player", "name")), formerly: "muted" },
  // An adult has switched off a first game's question.
  asking_off: { read: flag },
  figures: { read: flag },
  party_offered_in: { read: text },
  // The rooms that were opened to play the computer.
  solo_rooms: { read: listOf(text) },
  seat: { read: seat, perTab: true },
  // The seat that the host is being asked for.
  asking: { read: record("room", "name"), perTab: true },
  // The question that a child has yet to answer, and the point of the game that it belongs to.
  question: { read: record("at", "facts"), perTab: true },
  // The chat, only while the page reloads, and only if it has muted lines.
  carried_chat: { read: carriedChat, perTab: true },
  attempt: { read: record("what", "key"), perTab: true },
};

// Cookies are for what the server must know before the page runs. Each has its days to live.
const COOKIES = { war_lang: 365 };

/** @typedef {keyof typeof KEYS} Key */
/** @typedef {{ [K in Key]: ReturnType<(typeof KEYS)[K]["read"]> }} Values */
/** @typedef {{ read: (value: unknown) => any, formerly?: string, perTab?: boolean }} Row */

/** @type {Map<Key, unknown>} What blocked or full storage would not take. A reload loses it. */
const unsaved = new Map(history.state?.unsaved);
if (unsaved.size) history.replaceState({ ...history.state, unsaved: undefined }, "");

/** For a reload that the page makes itself, which must lose neither a seat nor a name. */
export const carryOverReload = () =>
  history.replaceState({ ...history.state, unsaved: [...unsaved] }, "");

/** @param {Row} row */
const areaOf = (row) => (row.perTab ? sessionStorage : localStorage);

/** @type {<K extends Key>(key: K) => Values[K]} */
export function recall(key) {
  /** @type {Row} */
  const row = KEYS[key];
  if (unsaved.has(key)) return row.read(unsaved.get(key));
  try {
    const area = areaOf(row);
    const stored = area.getItem(PREFIX + key) ?? area.getItem(PREFIX + (row.formerly ?? key));
    return row.read(JSON.parse(stored ?? "null"));
  } catch {
    // Storage is blocked, or the value is not JSON.
    return row.read(null);
  }
}

/** @type {<K extends Key>(key: K, value: Values[K]) => void} */
export function remember(key, value) {
  try {
    areaOf(KEYS[key]).setItem(PREFIX + key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}

/** @type {(name: keyof typeof COOKIES, value: string) => boolean} Whether the browser kept it. */
export function setCookie(name, value) {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP.
  document.cookie = `${name}=${value}; Max-Age=${COOKIES[name] * 24 * 60 * 60}; SameSite=Lax`;
  return document.cookie.split("; ").includes(`${name}=${value}`);
}
