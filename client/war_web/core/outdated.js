// A page that is open while its server is upgraded.

import { ownUrl } from "./own_address.js";
import { carryOverReload } from "./storage.js";

const LOOK_EVERY_MS = 1000;

/** The folder of the page's files is named for their content, so an upgrade changes it. */
export async function reloadIfOutdated() {
  const ownScript = document.querySelector("script[type=module]")?.getAttribute("src") ?? "";
  const page = await fetch(ownUrl("."))
    .then((answer) => (answer.ok ? answer.text() : ""))
    .catch(() => "");
  if (page && !page.includes(ownScript)) reloadOnceIdle();
}

/** Neither an open sheet nor a line that is half typed is taken away. */
function reloadOnceIdle() {
  const hasText = [...document.querySelectorAll("input")].some(
    ({ type, readOnly, value }) => type === "text" && !readOnly && value,
  );
  if (hasText || document.querySelector("dialog[open]")) {
    setTimeout(reloadOnceIdle, LOOK_EVERY_MS);
  } else {
    carryOverReload();
    location.reload();
  }
}
