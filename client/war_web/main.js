// Chooses the screen: the front page, an invitation, or a room.

import { inSameLanguage } from "./core/chosen_language.js";
import { codeIn, screenLink } from "./core/invite.js";
import { addressOf, takePass } from "./core/known_rooms.js";
import { _, say } from "./core/language.js";
import { markSolo, seatInsteadOf, seatToResume } from "./core/saved_state.js";
import { checkRoom, Session } from "./core/session.js";
import { Sitting } from "./core/sitting.js";
import { recall, remember } from "./core/storage.js";
import { explained, NO_ANSWER, NO_SUCH_ROOM } from "./presenter/failures.js";
import {
  askingForSeat,
  connecting,
  frontPage,
  invitation,
  NOT_A_CODE,
} from "./screens/front_page.js";
/** @import { Hello, Join, Joined, Plan, RoomScreen, Screen } from "./core/types.js" */
import { button, h } from "./widgets/dom.js";
import { askForSecond } from "./widgets/second_player.js";

const ASK_EVERY_MS = 1500;
const ASK_FOR_MS = 5 * 60_000;
const NO_WAY_BACK_IN = ["left", "left_for_now", "left_offline", "room_closed", "banned"];

/** @type {Screen | undefined} */ let screen;
/** @type {Sitting | Session | undefined} */ let session;
/** @type {{ screen: Screen, news: string, since: number } | undefined} */ let asking;

/** @type {typeof import("./screens/in_room.js") | undefined} */ let inRoom;

async function loadInRoom() {
  inRoom = await import("./screens/in_room.js");
  return inRoom;
}

/** @param {Screen} next */
function present(next) {
  screen?.close?.();
  screen = next;
  document.getElementById("app")?.replaceChildren(next.element);
  next.element.querySelector("input[autofocus]:not(dialog *)")?.closest("input")?.focus();
}

/** @param {string} room The front page lies behind every room, so that Back leads there. */
function goTo(room) {
  if (history.state?.room) return history.replaceState({ room }, "", addressOf(room));
  history.replaceState(null, "", inSameLanguage("."));
  history.pushState({ room }, "", addressOf(room));
}

/** @type {(problem?: string, typed?: string) => void} */
function showFrontPage(problem = "", typed = "") {
  session?.close();
  remember("asking", null);
  history.replaceState(null, "", inSameLanguage("."));
  present(frontPage(problem, typed, enter));
}

/** @type {(sitting: Sitting, plan: Plan) => Promise<void>} */
async function follow(sitting, { second, commands = [] }) {
  const problem = second && (await sitting.add(second));
  if (problem) askForSecond(sitting.first, problem);
  else for (const command of commands) sitting.first.send(command);
}

/** @type {(hello: Hello, plan?: Plan) => void} */
function enter(hello, plan = {}) {
  /** @type {RoomScreen | undefined} */
  let room;
  session?.close();
  const seat = seatInsteadOf(hello);
  /** @param {Joined} joined Once at first, and again if the first of two players leaves. */
  const showRoom = async (joined) => {
    const waiting = screen;
    const { roomScreen } = inRoom ?? (await loadInRoom());
    if (session !== own || screen !== waiting) return;
    const isNew = !room;
    remember("asking", null);
    if (plan.commands?.some(({ type }) => type === "add_bot")) markSolo(joined.room);
    room = roomScreen(own.first);
    present(room);
    goTo(joined.room);
    if (isNew) follow(own, plan);
    // The room may have moved on while its screens were on their way.
    room.event({ ...joined, view: own.first.view }, null);
    room.changed();
  };
  const own = new Sitting(seat ? { type: "resume", ...seat } : hello, {
    event(event, before) {
      if (event.type === "joined" && !before) showRoom(event);
      else room?.event(event, before);
    },
    changed: () => room?.changed(),
    ended(code, problem) {
      // The saved seat turned out to be gone, and is forgotten now.
      if (seat && !own.first.view && !seatInsteadOf(hello)) return enter(hello, plan);
      const where = own.first.view?.room ?? ("room" in hello ? hello.room : "");
      const isAsking = hello.type === "join" && hello.if_away === "ask";
      if (isAsking && ["seat_asked", "too_fast"].includes(code)) {
        askAgain(hello, problem);
      } else if (NO_WAY_BACK_IN.includes(code)) showFrontPage(problem);
      else if (!where || code === "no_such_room") showFrontPage(problem, where);
      else showRefusal(where, code, problem);
    },
  });
  session = own;
  const whyNotYet = () => own.first.trouble || own.first.advice;
  if (!asking || screen !== asking.screen) present(connecting(whyNotYet, showFrontPage));
}

/** @type {(room: string, code: string, problem: string) => void} */
function showRefusal(room, code, problem) {
  session?.close();
  remember("asking", null);
  goTo(room);
  present(invitation(room, code, problem, enter));
}

/** @type {(hello: Join, news: string) => void} The host's answer comes as a place, or a no. */
function askAgain(hello, news) {
  // With the same key, this withdraws the request.
  const giveUp = () => {
    asking = undefined;
    enter({ ...hello, if_away: "tell" });
  };
  const since = asking && screen === asking.screen ? asking.since : performance.now();
  if (performance.now() - since > ASK_FOR_MS) {
    return showRefusal(hello.room, "away", say(NO_ANSWER));
  }
  if (!asking || screen !== asking.screen || asking.news !== news) {
    asking = { screen: askingForSeat(news, giveUp), news, since };
    present(asking.screen);
    remember("asking", { room: hello.room, name: hello.name });
    goTo(hello.room);
  }
  const shown = screen;
  setTimeout(() => screen === shown && enter(hello), ASK_EVERY_MS);
}

/** @param {string} room Join does not wait for the server's word on it. */
function followInvite(room) {
  const invited = invitation(room, "", "", (hello) => {
    link.handOver();
    enter(hello);
  });
  const link = checkRoom(room, (problem, people) => {
    if (problem === "no_such_room") showFrontPage(say(...explained(problem, [NO_SUCH_ROOM])), room);
    // The front page's own link is told why.
    else if (problem === "banned") showFrontPage();
    else invited.offer(people);
  });
  present({ ...invited, close: () => link.close() });
}

/** @param {string} room */
async function showSharedScreen(room) {
  /** @type {Session | undefined} */
  let own;
  present(connecting(() => own?.trouble || own?.advice || "", showFrontPage));
  const script = await loadInRoom();
  await script.loadSharedStyles();
  /** @type {RoomScreen | undefined} */
  let shared;
  own = new Session(
    { type: "join", room, name: "Screen", screen: true },
    {
      event(event, before) {
        if (own && !shared) {
          history.replaceState(null, "", screenLink(addressOf(room)));
          shared = script.sharedScreen(own);
          present(shared);
        }
        shared?.event(event, before);
      },
      changed: () => shared?.changed(),
      ended: (_code, problem) => offerRetry(problem),
    },
  );
  session = own;
}

/** @param {string} problem */
function offerRetry(problem) {
  const again = button(_("Try again"), () => location.reload());
  present({ element: h("div", "connecting", h("p", { role: "alert" }, problem), again) });
}

function route() {
  const typed = location.pathname.replace(/.*\//, "").replace(/(%[0-9A-F]{2})+$/i, "");
  const room = codeIn(typed);
  const seat = room && seatToResume(room);
  const asked = recall("asking");
  const isScreen =
    new URLSearchParams(location.search).has("screen") || /[?&]screen\b/.test(location.hash);
  if (room) takePass(room, location.href);
  if (room && isScreen) showSharedScreen(room);
  else if (seat) enter({ type: "resume", ...seat });
  else if (asked && asked.room === room) enter({ type: "join", ...asked, if_away: "ask" });
  else if (room) followInvite(room);
  else showFrontPage(typed && NOT_A_CODE, typed);
}

addEventListener("popstate", () => {
  const dialog = [...document.querySelectorAll("dialog")].filter(({ open }) => open).at(-1);
  // Back leads to the front page. An edit after the # of the room's address comes here too.
  if (screen?.room && !location.hash && (dialog || screen.isLocked?.())) {
    dialog?.close();
    goTo(screen.room);
  } else {
    session?.close();
    route();
  }
});

if (!document.documentElement.hasAttribute("data-too-old")) {
  route();
  loadInRoom();
}
