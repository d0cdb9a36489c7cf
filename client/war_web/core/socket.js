// Opening a websocket takes two round trips, so a link begins with one that is there already.

import { ownUrl } from "./own_address.js";

// Global, as `head_start.js` is bundled with its own copy of this module.
const SPARE = "warSpareSocket";

/** @param {WebSocket | null} socket For the next link. */
export const keepSpare = (socket) => Reflect.set(globalThis, SPARE, socket);

/** @returns {WebSocket} It may be open already. */
export function takeSocket() {
  const spare = Reflect.get(globalThis, SPARE);
  keepSpare(null);
  if (spare && spare.readyState <= WebSocket.OPEN) return spare;
  return new WebSocket(ownUrl("ws").replace("http", "ws"), "war.v1.json");
}
