// All that is not needed before a room. It is bundled apart, so that Join does not wait for it.

export { roomScreen } from "./room.js";
export { loadSharedStyles, sharedScreen } from "./shared_screen.js";
