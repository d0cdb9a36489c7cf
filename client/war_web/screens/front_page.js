// The screens before a room: the front page, and the one field that an invite leads to.

import { inSameLanguage } from "../core/chosen_language.js";
import { codeIn } from "../core/invite.js";
import { takePass } from "../core/known_rooms.js";
import { _, paragraph, say } from "../core/language.js";
import { Link } from "../core/link.js";
import { pmsg } from "../core/messages.js";
import { isOpen, seatsIn } from "../core/saved_state.js";
import { recall, remember } from "../core/storage.js";
import { tables } from "../core/tables.js";
import { refusal } from "../presenter/refusals.js";
/** @import { Command, Hello, Join, Listing, Member, Plan, Rules, Screen } from "../core/types.js" */
import { card } from "../widgets/cards.js";
import { button, h, SLOT, setText, show, withSlot } from "../widgets/dom.js";
import { guarded } from "../widgets/guard.js";
import { languagePicker } from "../widgets/language_picker.js";
import { askForTwo, TWO_PLAYERS } from "../widgets/second_player.js";
import { waysBack, whoAreYou, whoSatIn } from "./coming_back.js";

// A server closes a connection that neither joins nor asks.
const RENEW_LIST_EVERY_MS = 20_000;
const BANNED = 4005;
const ADVICE_EVERY_MS = 500;
const WAY_OUT_AFTER_MS = 3000;
export const NOT_A_CODE = _("A room code is five letters, with no vowels.");

/** @typedef {(hello: Hello, plan?: Plan) => void} Enter */

/**
 * A race with the computer starts from the lobby, where there is time to pick its pace.
 * @type {(rules: Partial<Rules>) => Command[]}
 */
const dealAtOnce = ({ mode }) => (mode === "speed" ? [] : [{ type: "start" }]);

/** @param {string} problem */
function nameField(problem) {
  const input = h("input", {
    value: recall("name"),
    required: true,
    autocomplete: "name",
    enterKeyHint: "go",
    dir: "auto",
  });
  input.oninput = () => remember("name", input.value.slice(0, 100));
  const alert = h("p", { className: "problem", role: "alert" }, problem);
  return { input, alert, label: h("label", "stacked", _("Your name"), input) };
}

const NAME = say(pmsg("the game's name", "War"));

const logo = () =>
  h(
    "div",
    "logo",
    h("span", { className: "fan", ariaHidden: "true" }, ...["KH", "AS", "KC"].map(card)),
    h("h1", { translate: false }, NAME),
  );

/**
 * The room's people are offered once the server has named them, below the form, so that nothing moves.
 * @type {(room: string, code: string, problem: string, enter: Enter) =>
 *   Screen & { offer: (people: Member[]) => void }}
 */
export function invitation(room, code, problem, enter) {
  const { input, alert, label } = nameField(problem);
  /** @type {(watch?: boolean, if_away?: Join["if_away"]) => unknown} */
  const join = (watch = false, if_away = "tell") =>
    input.reportValidity() && enter({ type: "join", room, name: input.value, watch, if_away });
  const known = seatsIn(room);
  const ways = known.map((seat, index) => {
    const label = isOpen(seat)
      ? _("Play here as {name}", { name: whoSatIn(seat) })
      : _("Play as {name}", { name: whoSatIn(seat) });
    return button(
      label,
      () => enter({ type: "resume", ...seat }),
      index || isOpen(seat) ? "" : "primary",
    );
  });
  const here = known.flatMap(whoSatIn);
  /** @param {string} name */
  const comeBackAs = (name) => {
    remember("name", name);
    enter({ type: "join", room, name, if_away: "ask" });
  };
  const isAway = code === "away";
  const hasChoices = known.length > 0;
  if (!isAway && known.some(({ name }) => name === input.value)) input.value = "";
  input.autofocus = !hasChoices && !isAway;
  const heading = hasChoices
    ? _("Who are you? Room {room}", { room: SLOT })
    : _("Join room {room}", { room: SLOT });
  const form = h(
    "form",
    {
      className: "panel",
      onsubmit: (submit) => {
        submit.preventDefault();
        join();
      },
    },
    h("h2", "", ...withSlot(heading, h("span", { translate: false }, room))),
    alert,
    ...ways,
    known.some(isOpen) && h("p", "small", _("If another tab still has the seat, it will lose it.")),
    isAway && guarded(button(_("Ask the host for my seat"), () => join(false, "ask"), "primary")),
    (hasChoices || isAway) && h("p", "small", _("Or, if you are someone else:")),
    label,
    h("button", hasChoices || isAway ? "" : "primary", _("Join")),
    code === "room_full" && button(_("Watch instead"), () => join(true)),
  );
  const away = h("a", { href: inSameLanguage(".") }, _("Start a game of your own"));
  /** @param {Member[]} people */
  const offer = (people) => {
    const others = people.filter((person) => !here.some(({ name }) => name === person.name));
    if (!others.length) return;
    const heading = h("h2", "", _("Played here before? Pick your name."));
    form.after(h("section", "panel", heading, whoAreYou(others, comeBackAs)));
  };
  return { element: h("div", "scroll door invited", languagePicker(), logo(), form, away), offer };
}

/** @type {(advice: () => string, giveUp: () => void) => Screen} */
export function connecting(advice, giveUp) {
  const [news, back] = [
    h("p", { role: "status" }, _("Connecting…")),
    button(_("Give up"), () => giveUp()),
  ];
  const began = performance.now();
  back.hidden = true;
  const timer = setInterval(() => {
    setText(news, advice() ? paragraph([advice(), _("Still trying…")]) : _("Connecting…"));
    back.hidden = performance.now() - began < WAY_OUT_AFTER_MS;
  }, ADVICE_EVERY_MS);
  return { element: h("div", "connecting", news, back), close: () => clearInterval(timer) };
}

/** @type {(news: string, giveUp: () => void) => Screen} */
export const askingForSeat = (news, giveUp) => ({
  element: h(
    "div",
    "connecting",
    h("p", { role: "status" }, news),
    button(_("Give up"), () => giveUp()),
  ),
});

/** @type {(problem: string, typed: string, enter: Enter) => Screen} */
export function frontPage(problem, typed, enter) {
  const { input, alert, label } = nameField(problem);
  /** @param {Hello} hello */
  const enterIfNamed = (hello) => input.reportValidity() && enter(hello);
  /** @param {string} room */
  const join = (room) => enterIfNamed({ type: "join", name: input.value, room, if_away: "tell" });
  /** @param {Partial<Rules>} rules */
  const playComputer = (rules) => {
    /** @type {Command[]} */
    const commands = [{ type: "add_bot", pace: "slow" }, ...dealAtOnce(rules)];
    const name = input.value.trim() || say(pmsg("name of someone who gave none", "Player"));
    enter({ type: "create", name, rules: { ...rules, flip_timeout_s: null } }, { commands });
  };
  const playTogether = () =>
    askForTwo((name, second, rules) =>
      enter({ type: "create", name, rules }, { second, commands: [{ type: "start" }] }),
    );
  /** @type {(label: string, mode: Rules["mode"]) => HTMLElement} */
  const quickMatch = (label, mode) =>
    button(label, () => enterIfNamed({ type: "quick_match", name: input.value, mode }));
  const code = h("input", {
    value: typed,
    ariaLabel: _("Room code"),
    placeholder: _("Room code"),
    dir: "auto",
    autocapitalize: "characters",
    spellcheck: false,
  });
  /** @param {Event} submit */
  const onsubmit = (submit) => {
    submit.preventDefault();
    const room = codeIn(code.value);
    if (!room) return alert.replaceChildren(NOT_A_CODE);
    takePass(room, code.value);
    join(room);
  };
  /** @param {Event} submit */
  const host = (submit) => {
    submit.preventDefault();
    enterIfNamed({ type: "create", name: input.value });
  };
  // Enter in the name field hosts a game, unless there is a code to join with.
  input.onkeydown = (key) => {
    if (key.key === "Enter" && !key.isComposing && (code.value || inviteOnly)) onsubmit(key);
  };
  const list = publicRooms(join, (why) => {
    // Through a tunnel, a code is the only way in. After a ban there is none.
    for (const part of [browse, hostButton, alone, together]) part.hidden = true;
    inviteOnly = true;
    alert.textContent ||= why;
  });
  let inviteOnly = false;
  const hostButton = h("button", "primary", _("Host a game"));
  const alone = h(
    "div",
    "row",
    button(_("Play the computer"), () => playComputer({ mode: "classic" })),
    button(_("Race the computer"), () => playComputer({ mode: "speed" })),
  );
  const together = h(
    "div",
    "row",
    button(TWO_PLAYERS, playTogether),
    button(_("A first game, for a small child"), () => playComputer(tables.presets["First game"])),
  );
  const start = h(
    "section",
    "panel",
    alert,
    ...waysBack(enter),
    h("form", { className: "stacked", onsubmit: host }, label, hostButton),
    h("form", { className: "row", onsubmit }, code, h("button", "", _("Join"))),
    alone,
    together,
  );
  const quick = [quickMatch(_("Quick match"), "classic"), quickMatch(_("Speed match"), "speed")];
  const browse = h(
    "section",
    "panel",
    h("h2", "", _("Public rooms")),
    h("div", "row", ...quick),
    list.element,
  );
  const version = h("p", { className: "version", translate: false }, `${NAME} ${tables.version}`);
  return {
    element: h("div", "scroll door", languagePicker(), logo(), start, browse, version),
    close: list.close,
  };
}

/** @param {Listing} listing */
function describe({ mode, phase, players, max_players: most }) {
  const game =
    mode === "speed" ? pmsg("a kind of game", "speed") : pmsg("a kind of game", "classic");
  if (phase === "playing")
    return _("{game}, {players} of {most}, playing", { game, players, most });
  return _("{game}, {players} of {most}", { game, players, most });
}

/** @type {(join: (room: string) => unknown, refused: (why: string) => void) => Screen} */
function publicRooms(join, refused) {
  const element = h("div", "rooms");
  let page = 0;
  const turnTo = (wanted = page) => link.send({ type: "list_rooms", page: wanted });
  /** @param {Listing} listing */
  const row = (listing) =>
    h(
      "button",
      { onclick: () => join(listing.room) },
      h("bdi", { className: "name", translate: false }, listing.host),
      h("span", "small", describe(listing)),
    );
  /** @type {import("../core/link.js").Owner} */
  const owner = {
    opened: () => turnTo(),
    lost(code, reason, final) {
      const trouble = paragraph([reason || _("Cannot reach the list."), _("Still trying…")]);
      if (code === BANNED) giveUp(reason);
      // The server gave up on a page that slept.
      else if (final) link = new Link(owner);
      else show(element, trouble, () => [h("p", "small", trouble)]);
    },
    received(events) {
      const error = events.find((event) => event.type === "error");
      if (error?.code === "invite_only") giveUp(say(refusal(error)));
      for (const update of events.filter((event) => event.type === "rooms")) {
        page = update.page;
        show(element, update, () => [
          ...update.rooms.map(row),
          !update.rooms.length && h("p", "small", _("None just now. Quick match opens one.")),
          page > 0 && button(_("Previous page"), () => turnTo(page - 1), "quiet"),
          page + 1 < update.pages && button(_("Next page"), () => turnTo(page + 1), "quiet"),
        ]);
      }
    },
  };
  let link = new Link(owner);
  const renewer = setInterval(() => turnTo(), RENEW_LIST_EVERY_MS);
  const close = () => {
    clearInterval(renewer);
    link.close();
  };
  /** @param {string} why */
  const giveUp = (why) => {
    close();
    refused(why);
  };
  return { element, close };
}
