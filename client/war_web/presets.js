// The same as presets.py, which a test checks.

/** @import { Rules } from "./types.js" */

export const PARTY_FROM_PLAYERS = 5;

/** @type {Rules} */
const CLASSIC = {
  mode: "classic",
  face_down: 3,
  short_war: "last_card",
  jokers: false,
  decks: null,
  scoring: "cards",
  round_limit: null,
  time_limit_s: null,
  max_players: 32,
  flip_timeout_s: 15,
  max_flip_rate: 12,
};

/** @type {Record<string, Rules>} */
export const PRESETS = {
  Classic: CLASSIC,
  Speed: { ...CLASSIC, mode: "speed" },
  "Little kids": { ...CLASSIC, mode: "speed", max_flip_rate: 2, face_down: 1, time_limit_s: 180 },
  Party: { ...CLASSIC, decks: 4, face_down: 1, round_limit: 50 },
};

/** @type {(rules: Record<string, unknown>) => string | undefined} */
export const presetName = (rules) =>
  Object.keys(PRESETS).find((name) =>
    Object.entries(PRESETS[name]).every(([option, value]) => rules[option] === value),
  );
