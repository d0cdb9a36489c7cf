// Reads transcripts on standard input, and prints the page's view after each of their messages.

import { readFileSync } from "node:fs";
import { PRESETS } from "../../../client/war_web/presets.js";
import { reduce } from "../../../client/war_web/reducer.js";

const views = JSON.parse(readFileSync(0, "utf8")).map((messages) => {
  let view = null;
  return messages.map((events) => {
    view = events.reduce(reduce, view);
    return view;
  });
});
console.log(JSON.stringify({ views, presets: PRESETS }));
