// House rules: for everyone to read, and for the host to change.

/** @import { Session } from "./session.js" */
/** @import { Part, Rules } from "./types.js" */
import { button, h, show } from "./dom.js";
import { PARTY_FROM_PLAYERS, PRESETS, presetName } from "./presets.js";
import * as words from "./words.js";

/** @type {(first: number, last: number) => number[]} */
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, n) => first + n);

/** @type {[keyof Rules, string, unknown[], (value: any) => string][]} */
const FIELDS = [
  [
    "mode",
    "Game",
    ["classic", "speed"],
    (mode) => (mode === "speed" ? "Speed War" : "Classic War"),
  ],
  ["face_down", "Face down in a war", range(0, 3), (cards) => words.count(cards, "card")],
  [
    "short_war",
    "Short of cards in a war",
    ["last_card", "lose"],
    (rule) => (rule === "lose" ? "you are out" : "last card fights"),
  ],
  ["jokers", "Jokers", [false, true], (on) => (on ? "yes" : "no")],
  ["decks", "Decks", [null, 1, 2, 3, 4], (decks) => `${decks ?? "1 per 8 players"}`],
  ["scoring", "The winner has the most", ["cards", "points"], String],
  [
    "round_limit",
    "Stop after round",
    [null, 10, 26, 50, 100, 200, 500, 1000],
    (n) => `${n ?? "not set"}`,
  ],
  [
    "time_limit_s",
    "Stop after time",
    [null, 60, 120, 180, 300, 600, 1200, 3600],
    (s) => (s ? words.duration(s) : "not set"),
  ],
  ["max_players", "Seats", range(2, 32), String],
  [
    "flip_timeout_s",
    "Flip for a slow player",
    [null, 3, 5, 10, 15, 30, 60, 300],
    (s) => (s ? `after ${words.duration(s)}` : "never"),
  ],
  ["max_flip_rate", "Top speed in Speed War", range(2, 12), (rate) => `${rate} a second`],
];

/** @type {(session: Session) => Part} */
export function rulesPanel(session) {
  const [presets, sentences] = [h("div", "chips"), h("div")];
  /** @param {Partial<Rules>} changes */
  const change = (changes) =>
    session.send("set_rules", { rules: { ...session.view.rules, ...changes } });
  const fields = FIELDS.map(([option, question, values, say]) => {
    const select = h("select", { onchange: () => change({ [option]: JSON.parse(select.value) }) });
    const update = () => {
      const current = session.view.rules[option];
      const offered = [...new Set([...values, current])];
      show(select, offered, () =>
        offered.map((v) => h("option", { value: JSON.stringify(v) }, say(v))),
      );
      if (document.activeElement !== select) select.value = JSON.stringify(current);
    };
    return { element: h("label", "field", question, select), update };
  });
  const form = h(
    "details",
    "",
    h("summary", "", "Change the rules"),
    ...fields.map((f) => f.element),
  );
  const update = () => {
    const { view, isHost } = session;
    const preset = presetName(view.rules);
    form.hidden = presets.hidden = !isHost || view.phase === "playing";
    const crowd = view.members.filter((member) => !member.watching).length >= PARTY_FROM_PLAYERS;
    const lines = words.houseRules(view);
    if (view.rules.mode === "speed") lines.splice(1, 0, "Tap the two pads in turn. Stay ahead!");
    const hint = crowd && preset === "Classic" && !form.hidden;
    show(presets, preset ?? null, () =>
      Object.entries(PRESETS).map(([name, rules]) =>
        h("button", { ariaPressed: String(name === preset), onclick: () => change(rules) }, name),
      ),
    );
    show(sentences, [lines, hint], () => [
      hint &&
        button(
          "A big table! Try Party: short, and few go out",
          () => change(PRESETS.Party),
          "hint",
        ),
      h("ul", "", ...lines.map((line) => h("li", "", line))),
    ]);
    for (const field of fields) field.update();
  };
  return {
    element: h("section", "panel", h("h2", "", "House rules"), presets, sentences, form),
    update,
  };
}
