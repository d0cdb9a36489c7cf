// The chat sheet. The box belongs to the typist: a line leaves it at once, and never comes back
// unasked. One that did not get through is kept apart.

/** @import { Session } from "../core/session.js" */
/** @import { ChatLine, Part, RoomScreen } from "../core/types.js" */
import { ChatHistory } from "../core/chat_history.js";
import { _, say } from "../core/language.js";
import { pmsg } from "../core/messages.js";
import { recall, remember } from "../core/storage.js";
import { OPERATOR, speakerSymbol } from "../presenter/chat.js";
import { sheet } from "../widgets/dialogs.js";
import { h, SLOT, setText, show, withSlot } from "../widgets/dom.js";
import { dressed } from "../widgets/looks.js";
import { mutesPanel } from "../widgets/mutes.js";
import { operatorsLine } from "../widgets/notices.js";

const UNSENT_KEPT = 10;
const AT_THE_END_PX = 8;
const CLEARED = _("The chat so far is cleared, as more people can now come in.");

/** @param {Session} session */
export function chatSheet(session) {
  const list = h("ul", { className: "scroll chat", translate: false });
  const input = h("input", {
    ariaLabel: _("Message"),
    autofocus: true,
    enterKeyHint: "send",
    dir: "auto",
  });
  const [mutes, off] = [mutesPanel(session), h("p", "centred")];
  const [carried, { token }] = [recall("carried_chat"), session];
  if (carried) remember("carried_chat", null);
  const history = new ChatHistory(mutes.isMuted, carried?.token === token ? carried : undefined);
  // After a reload, the view's short chat may hold nothing but muted lines.
  const carryOver = () => {
    if (!history.lines.some(mutes.isMuted)) return;
    remember("carried_chat", { token, ...history.toCarry(session.view) });
  };
  /** @type {WeakMap<ChatLine, Part>} A line keeps its element, so a reader keeps their place. */
  const drawn = new WeakMap();
  /** @type {HTMLElement[]} */ let unsent = [];
  let [wasCleared, hasUnread, followsTheEnd] = [false, false, true];

  /** @param {string} text */
  const keepUnsent = (text) => {
    const onclick = () => {
      unsent = unsent.filter((other) => other !== row);
      if (input.value) keepUnsent(input.value);
      input.value = text;
      input.focus();
    };
    const row = h(
      "li",
      "",
      h(
        "button",
        { className: "unsent", onclick },
        ...withSlot(_("Not sent: {text}", { text: SLOT }), h("bdi", "", text)),
      ),
    );
    unsent = [...unsent, row].slice(-UNSENT_KEPT);
  };
  /** @type {(text: string, session: Session) => Promise<void>} */
  const send = async (text, session) => {
    if (!session.connected) return keepUnsent(text);
    const copies = () =>
      history.lines.filter((line) => line.player === session.player && line.text === text).length;
    const before = copies();
    const refusal = await session.do({ type: "chat", text });
    // It may have got through.
    if (refusal === "disconnected") await session.reconnected();
    if (refusal && copies() <= before) keepUnsent(text);
  };
  /** @param {Event} submit */
  const onsubmit = (submit) => {
    submit.preventDefault();
    const text = input.value.replace(/\s+/g, " ").trim();
    if (text) send(text, session.here[speaker.selectedIndex] ?? session);
    input.value = "";
    input.focus();
    followsTheEnd = true;
  };
  const speaker = h("select", { className: "speaker", ariaLabel: _("Who is speaking?") });
  speaker.hidden = true; // Until an update finds two here. In a race that may be a moment away.
  const sendButton = h("button", "primary", _("Send"));
  const form = h("form", { className: "row", onsubmit }, speaker, input, sendButton);

  /** @type {RoomScreen["event"]} */
  const note = (event, before) => {
    const fresh = history.note(event, before);
    wasCleared = event.type === "chat_cleared" || (wasCleared && !fresh.length);
    // What was said before one came is no news.
    const isNews = before && fresh.some((line) => !mutes.isMuted(line));
    hasUnread = Boolean(hasUnread || isNews) && history.shown.length > 0 && !element.open;
  };
  const update = () => {
    hasUnread = false;
    mutes.update(history.lines);
    setText(off, session.whyOff("chat") || (wasCleared ? CLEARED : ""));
    const names = session.here.map(({ me }) => me?.name ?? "");
    show(speaker, names, () => names.map((name) => h("option", { translate: false }, name)));
    speaker.hidden = names.length < 2;
    list.hidden = !mutes.element.hidden;
    form.hidden = list.hidden || !session.offers("chat");
    const rows = history.shown.map((line) => {
      const row = drawn.get(line) ?? chatLine(session, line);
      drawn.set(line, row);
      row.update();
      return row.element;
    });
    arrange(list, [...rows, ...unsent]);
    if (list.hidden || !element.open) followsTheEnd = true;
    else if (followsTheEnd && !isAtTheEnd()) list.scrollTop = list.scrollHeight;
  };
  const isAtTheEnd = () => list.scrollHeight - list.scrollTop - list.clientHeight < AT_THE_END_PX;
  list.onscroll = () => {
    followsTheEnd = isAtTheEnd();
  };
  const element = sheet(say(pmsg("noun", "Chat")), list, mutes.element, form, off);
  element.querySelector("h2")?.after(mutes.opener);
  element.onclose = () => {
    mutes.element.hidden = true;
    update();
  };
  return { element, update, note, carryOver, isMuted: mutes.isMuted, hasUnread: () => hasUnread };
}

/** @type {(list: HTMLElement, rows: Element[]) => void} A row that stays is never moved. */
function arrange(list, rows) {
  for (const row of [...list.children]) if (!rows.includes(row)) row.remove();
  for (const [at, row] of rows.entries()) {
    if (list.children[at] !== row) list.insertBefore(row, list.children[at] ?? null);
  }
}

/** @type {(session: Session, line: ChatLine) => Part} The symbol has a column that no text can reach. */
function chatLine(session, { player, name, text }) {
  if (player === OPERATOR) {
    return { element: h("li", "operator", ...operatorsLine(text)), update() {} };
  }
  const sentence = _("{name}: {text}", { name: SLOT, text: SLOT });
  const said = withSlot(sentence, h("bdi", "name", name), h("bdi", "", text));
  const symbol = h("span", "badge");
  const update = () => {
    const member = session.view.members.find(({ id, watching }) => id === player && !watching);
    if (member) return dressed(symbol, member);
    symbol.style.removeProperty("--look");
    symbol.dataset.symbol = speakerSymbol(session.view, player);
  };
  return {
    element: h("li", "said", symbol, h("p", "", ...said)),
    update,
  };
}
