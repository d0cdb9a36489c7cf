// The way to a room's past. What it shows, in past.js, is asked for only when it is first opened.

/** @import { Session } from "../core/session.js" */
/** @import { Part, Sheet } from "../core/types.js" */
import { _, say } from "../core/language.js";
import { sheet } from "../widgets/dialogs.js";
import { button, h } from "../widgets/dom.js";
import { entryFor } from "../widgets/entries.js";
import { guarded } from "../widgets/guard.js";
import { pastScreen } from "./past.js";

/** @type {(session: Session) => Sheet} */
export function pastSheet(session) {
  const content = h("div");
  const element = sheet(_("Past games"), content);
  element.classList.add("past");
  /** @type {Part | undefined} */
  let screen;
  const update = () => {
    if (!screen) {
      screen = pastScreen(session);
      content.replaceWith(screen.element);
    }
    screen.update();
  };
  return { element, update };
}

export function openPast() {
  /** @type {HTMLDialogElement | null} */ (document.querySelector("dialog.past"))?.showModal();
}

/** @param {Session} session A shared screen has none. */
export function pastButton(session) {
  const entry = entryFor(session, "history");
  return entry && h("div", "chips", guarded(button(say(entry.label), openPast)));
}
