// What a host may want to know before dealing. The twin of advice.py.
// length.py explains the figures of the likely length.

import { msg, nmsg } from "../core/messages.js";
import { tables } from "../core/tables.js";
import { oneKeyWillDo } from "../core/turns.js";
/** @import { View } from "../core/types.js" */
import { presetName } from "./rule_text.js";

const TAPS_PER_SECOND = 5;
const SECONDS_TO_PICK = 5;
export const PARTY_QUESTION = msg(
  "With this many players, the classic rules put most of them out early. Under the Party rules nobody is out, and a game is 50 rounds.",
);
export const HANDICAP_TIP = msg("For a small child to win, give the others a handicap.");
export const TOURNAMENT_TIP = msg(
  "With this many players, a tournament is better: all play at once, in pairs.",
);
const BREAK_S = 10;

/** @param {View} view */
const playersOf = (view) => view.members.filter((member) => !member.watching);

/** @type {(view: View) => string | null} */
export function partyToSuggest(view) {
  const isCrowd = !view.rules.tournament && playersOf(view).length >= tables.party_from_players;
  return (isCrowd && tables.party_instead_of[presetName(view.rules) ?? ""]) || null;
}

/** @param {View} view */
export const suggestsATournament = (view) =>
  !view.rules.tournament && playersOf(view).length >= tables.tournament_from_players;

/** @param {View} view Enough to leave at most one player unbeaten. */
export const gamesForATournament = (view) =>
  Math.max(3, Math.ceil(Math.log2(playersOf(view).length)));

/** @param {View} view */
export const suggestsHandicaps = (view) =>
  view.rules.mode === "speed" &&
  oneKeyWillDo(view.rules) &&
  playersOf(view).every((member) => member.tap_percent === 100);

/** @param {View} view Between games, when its limits are those of the next. */
export function likelyLength({ rules, limits, members }) {
  const percents = members.filter((m) => !m.watching).map((m) => m.tap_percent);
  const players = rules.tournament ? 2 : Math.max(2, percents.length);
  const toTheEnd = rules.comeback ? Infinity : (460 - 78 * rules.face_down) * limits.decks ** 2;
  const rounds = Math.min(toTheEnd, limits.round_limit ?? Infinity);
  const thinned = Math.min(players, 1 + (18 * limits.decks) / Math.sqrt(rounds));
  const stillIn = Math.max(2, rules.comeback ? players : thinned);
  const wars = Math.sqrt(stillIn) / 17;
  const cardsPerSecond = (TAPS_PER_SECOND * Math.min(100, ...percents)) / 100;
  const roundS =
    rules.mode === "classic"
      ? (1 + wars) * (1 + 0.7 * Math.log2(stillIn) + (rules.ask_higher ? SECONDS_TO_PICK : 0))
      : (1 + wars * (rules.face_down + 1)) / Math.min(cardsPerSecond, rules.max_flip_rate);
  const seconds = Math.min(rounds * roundS, limits.time_limit_s ?? Infinity);
  if (rules.tournament) {
    return nmsg(
      "The tournament is likely to take about {count} minute.",
      "The tournament is likely to take about {count} minutes.",
      Math.ceil(((rules.tournament + 1) * seconds + rules.tournament * BREAK_S) / 60), // With a final.
    );
  }
  if (seconds < 45) return msg("A game is likely to take under a minute.");
  if (seconds < 80) return msg("A game is likely to take about a minute.");
  if (seconds < 105) return msg("A game is likely to take a minute and a half.");
  if (seconds >= 90 * 60) return msg("A game is likely to take hours.");
  return nmsg(
    "A game is likely to take about {count} minute.",
    "A game is likely to take about {count} minutes.",
    Math.round(seconds / 60),
  );
}
