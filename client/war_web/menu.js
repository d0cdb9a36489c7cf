// The menu sheet: all that a member can do, who is here, the rules and the invite.

/** @import { Session } from "./session.js" */
/** @import { Sheet } from "./types.js" */
import { askFirst, sheet } from "./dialogs.js";
import { button, h, show } from "./dom.js";
import { handicapsPanel } from "./handicaps.js";
import { invitePanel } from "./invite_panel.js";
import { playersPanel } from "./lobby.js";
import { lookPanel } from "./looks.js";
import { howToPlay } from "./rule_text.js";
import { rulesPanel } from "./rules.js";
import { isMuted, setMuted } from "./sound.js";
import { areFiguresShown, showFigures } from "./speed.js";

const KEYS = "On a keyboard, Space flips. In Speed War, press F and J in turn.";

/** @type {(session: Session) => Sheet} */
export function menuSheet(session) {
  const parts = [playersPanel, lookPanel, rulesPanel, handicapsPanel, invitePanel].map((make) =>
    make(session),
  );
  const switches = h("section", "panel chips");
  const help = h("section", "panel");
  const panels = [switches, ...parts.map((part) => part.element), help];
  const element = sheet("Menu", h("div", "scroll", ...panels));
  const update = () => {
    for (const part of parts) part.update();
    const lines = [...howToPlay(session.view), KEYS];
    show(help, lines, () => [h("h2", "", "How to play"), ...lines.map((line) => h("p", "", line))]);
    const offered = offers(session, element).filter(([applies]) => applies);
    const labels = offered.map(([, label]) => label);
    const off = session.whyOff("publish");
    show(switches, [labels, off], () => [
      ...offered.map(([, label, act]) => button(label, act)),
      off && h("p", "small", off),
    ]);
  };
  return { element, update };
}

/** @type {(session: Session, menu: HTMLDialogElement) => [unknown, string, () => unknown][]} */
function offers(session, menu) {
  const { view, me } = session;
  /** @type {(command: string, fields?: object) => void} */
  const send = (command, fields) => {
    session.send(command, fields);
    if (session.view.phase === "playing") menu.close();
  };
  /** @type {(command: string, label: string, on: boolean) => [boolean, string, () => void]} */
  const toggle = (command, label, on) => [
    session.offers(command),
    label,
    () => send(command, { on }),
  ];
  const skip = () => askFirst("Skip to the end, for everyone?", "Skip", () => send("finish"));
  const end = () =>
    askFirst("End this game for everyone, with no winner?", "End it", () => send("end_game"));
  const leave = () => {
    const seated = session.view.phase === "playing" && session.seat >= 0;
    const cost = seated ? "A bot takes your cards." : "Your wins go with you.";
    askFirst(`Leave for good? ${cost}`, "Leave for good", () => session.leave());
  };
  return [
    [true, isMuted() ? "Turn sound on" : "Turn sound off", () => setMuted(!isMuted())],
    [
      view.rules.mode === "speed",
      `${areFiguresShown() ? "Hide" : "Show"} rates and pings`,
      () => showFigures(!areFiguresShown()),
    ],
    toggle("auto_flip", me?.auto ? "Stop auto-flip" : "Auto-flip", !me?.auto),
    toggle("watch", me?.watching ? "Play next game" : "Only watch", !me?.watching),
    [session.offers("finish"), "Skip to the end", skip],
    [session.offers("end_game"), "End this game", end],
    toggle("lock", view.locked ? "Unlock the room" : "Lock the room", !view.locked),
    toggle("publish", view.public ? "Make it private" : "Make it public", !view.public),
    [true, "Leave", leave],
  ];
}
