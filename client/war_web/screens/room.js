// The frame around a room: the header, the news, and whichever screen the room is at.

import { _, say } from "../core/language.js";
import { pmsg } from "../core/messages.js";
import { reloadIfOutdated } from "../core/outdated.js";
import { isSolo } from "../core/saved_state.js";
import { tables } from "../core/tables.js";
import { isCrowd } from "../presenter/crowd.js";
import { stage as stageOf } from "../presenter/tournament.js";
import { childLock } from "../widgets/child_lock.js";
import { sheet } from "../widgets/dialogs.js";
import { announce, h, setClasses, setText } from "../widgets/dom.js";
import { choose, entryFor, labelOf } from "../widgets/entries.js";
import { flights } from "../widgets/flights.js";
import { invitePanel } from "../widgets/invite_panel.js";
import { languagePicker } from "../widgets/language_picker.js";
import { noticeBar, operatorBar } from "../widgets/notices.js";
import { forgiving } from "../widgets/touch.js";
/** @import { Side } from "./apart.js" */
import { apartTables, isInPlay, Sides } from "./apart.js";
import { chatSheet } from "./chat.js";
/** @import { Session } from "../core/session.js" */
/** @import { Part, RoomScreen, ServerEvent, View } from "../core/types.js" */
import { classicTable, FLIPPING_FOR_YOU, TAKE_OVER } from "./classic.js";
import { comment, isOfATable } from "./commentary.js";
import { crowdTable } from "./crowd.js";
import { finale } from "./finale.js";
import { firstGameTable } from "./first_game.js";
import { frames } from "./frames.js";
import { isFaceToFace, seatedHere } from "./halves.js";
import { lobby } from "./lobby.js";
import { menuSheet } from "./menu.js";
import { isChildsTournament, isFirstGame, Moments } from "./moments.js";
import { newsLine } from "./news_line.js";
import { pastSheet } from "./past_sheet.js";
import { bringsAGame, RecentEvents } from "./recent_events.js";
import { resultScreen } from "./result.js";
import { speedTable } from "./speed.js";
import { statusOf } from "./status.js";
import { breakScreen, championScreen, endsATournament, strip, tablesScreen } from "./tournament.js";

const DEALT_BEHIND_SHEET = _("The cards are dealt. Close this to play.");
const ASKED_BEHIND_SHEET = _("Someone asks for a seat. Close this to answer.");
const TITLE = document.title;
const YOUR_TURN = `▶ ${_("Your turn in War")}`;
const NEWS_MS = 4000;

/** @type {(session: Session) => RoomScreen} */
export function roomScreen(session) {
  const recent = new RecentEvents();
  const [menu, chat] = [menuSheet(session), chatSheet(session)];
  const [status, main, news] = [h("span", "status"), h("main"), h("p", "news")];
  /** @type {(label: string, act: () => void) => HTMLButtonElement} */
  const control = (label, act) => {
    /** @param {MouseEvent} click After a click, as opposed to a key, Space should flip again. */
    const onclick = (click) => {
      if (click.detail) made.blur();
      act();
    };
    // A browser makes no click while another hand rests on the glass.
    const made = forgiving(h("button", { className: "quiet", onclick }, label));
    return made;
  };
  const pauseButton = control("", () => choose(session, "pause"));
  const chatButton = control(say(pmsg("noun", "Chat")), () => chat.element.showModal());
  const menuButton = control(say(labelOf("menu")), () => menu.element.showModal());
  const panel = invitePanel(session);
  const qr = {
    ...panel,
    element: sheet(say(pmsg("noun", "Invite")), h("div", "scroll", panel.element)),
  };
  const codeButton = control(session.view.room, () => qr.element.showModal());
  codeButton.title = say(labelOf("qr_code"));
  const code = h("h1", { translate: false }, codeButton);
  const picker = languagePicker();
  menu.element.querySelector("h2")?.after(picker);
  // With the focus on the picker, a stray key would change the language.
  picker.nextElementSibling?.setAttribute("autofocus", "");
  const sheets = [menu, chat, qr, pastSheet(session)];
  const flying = flights(session, main);
  const moments = new Moments(session, (...telling) => tell(...telling));
  const own = { session, recent, moments };
  const sides = new Sides(own);
  const isLocked = () => (isFirstGame(session) || isChildsTournament(session)) && lock.isShut();
  const lock = childLock((byKey) => {
    draw();
    if (byKey) menuButton.focus();
  });
  const header = h("header", "", code, status, lock.element, pauseButton, chatButton, menuButton);
  const [notices, operator] = [noticeBar(session), operatorBar()];
  // Another's table in a tournament, in place of the list of them all.
  let isWatching = false;
  const gameLine = strip(session, () => {
    isWatching = false;
  });
  /** @param {number} table */
  const watch = (table) => {
    isWatching = session.send({ type: "follow", table });
  };
  let hasJustEnded = false;
  const bars = h("div", "", operator.element, notices.element, gameLine.element);
  const element = h("div", "room", header, news, bars, main, flying.element);
  element.append(...sheets.map((each) => each.element));
  const newsInSheets = sheets.map((each) => {
    const line = h("p", "news");
    each.element.firstChild?.after(line);
    return line;
  });
  /** @type {Part} */
  let screen;
  // The sheet stays open, as someone may be typing in it.
  let dealtBehindSheet = false;
  // To the result.
  let prefersLobby = false;
  /** @param {boolean} on */
  const preferLobby = (on) => {
    prefersLobby = on;
  };
  let { invite } = session;
  let drawnFor = "";
  let isRefusal = false;
  let followsRemoval = false;
  let [showing, latest, latestUntil] = ["", "", 0];

  const screens = {
    lobby: () => lobby(session, () => preferLobby(false)),
    result: () => resultScreen(session, recent, () => preferLobby(true)),
    finale: () => finale(session),
    "first game": () => firstGameTable(session, moments),
    classic: () => classicTable(session, recent),
    crowd: () => crowdTable(session, recent),
    speed: () => speedTable(session, recent),
    apart: () => apartTables(sides.apart(), tableOf),
    tables: () => tablesScreen(session, watch),
    between: () => breakScreen(session),
    champion: () => championScreen(session, hasJustEnded, () => preferLobby(true)),
  };
  /** @type {(side: Side, keys?: string) => Part} */
  const tableOf = ({ session: one, recent, moments }, keys) => {
    if (isFirstGame(one)) return firstGameTable(one, moments);
    if (one.view.rules.mode === "classic") return classicTable(one, recent, keys);
    return speedTable(one, recent, undefined, keys);
  };
  /** @returns {keyof typeof screens | null} Nothing, while the table that is followed is to be seen. */
  const tournamentScreen = () => {
    const { stage, tournament } = session.view;
    if (sides.apart().length) return "apart";
    const isWanted = isWatching || seatedHere(session).length || tournament?.tables.length === 1;
    if (isWanted && isInPlay(own)) return null;
    if (stage === "over") return prefersLobby ? "lobby" : "champion";
    return stage === "between" ? "between" : "tables";
  };
  /** @returns {keyof typeof screens} */
  const screenWanted = () => {
    const { game, result, rules } = session.view;
    if (!game) return "lobby";
    const ofATournament = session.view.tournament && tournamentScreen();
    if (ofATournament) return ofATournament;
    if (isFirstGame(session)) {
      if (!result || moments.now || session.view.tournament) return "first game";
      if (isLocked()) return "finale";
    } else if (!result || performance.now() < recent.finaleUntil) {
      return isCrowd(session.view) ? "crowd" : rules.mode;
    }
    return prefersLobby ? "lobby" : "result";
  };

  const draw = () => {
    moments.advance();
    const wanted = screenWanted();
    // The lock closes again once the adult has done, which between games is at the next deal.
    const isInUse = element.querySelector("dialog[open], header :focus-visible");
    if (isInUse || ["result", "champion", "lobby"].includes(wanted)) lock.keepOpen();
    const seated =
      wanted === "apart" ? sides.apart().map((side) => side.session) : seatedHere(session);
    const who = JSON.stringify([session.ours, seated.map(({ player }) => player)]);
    if (wanted !== showing || who !== drawnFor) {
      screen = screens[wanted]();
      main.replaceChildren(screen.element);
      [showing, drawnFor] = [wanted, who];
    }
    screen.update();
    const isAtATable = screen.element.matches(".table, .apart, .pane");
    const areTwo = isAtATable && seated.length > 1;
    gameLine.element.hidden = !session.view.tournament || !isAtATable || showing === "apart";
    if (!gameLine.element.hidden) gameLine.update();
    setClasses(element, {
      racing: isAtATable && session.view.rules.mode === "speed",
      locked: isLocked(),
      "all-fingers": areTwo || showing === "first game" || showing === "finale",
      facing: areTwo && isFaceToFace(session),
    });
    flying.launch();
    notices.update();
    // It reloads the page, which with no connection would be lost.
    setClasses(picker, { unusable: !session.connected });
    const open = sheets.find((each) => each.element.open);
    open?.update();
    // A sheet would cover the operator's line, so the line goes along. The chat has it already.
    if (open && open !== chat) place(operator.element, open.element.children[1]);
    else place(operator.element, notices.element);
    setClasses(chatButton, { unread: chat.hasUnread() });
    const childsGame = showing === "first game" ? (moments.now?.game ?? session.view.game) : null;
    const ofTheTable = showing === "tables" ? [] : statusOf(session, recent, childsGame);
    setText(status, showing === "apart" ? say(stageOf(session.view)) : ofTheTable.join(" · "));
    chatButton.hidden = isSolo(session.view) && !session.view.chat.length;
    const pause = entryFor(session, "pause");
    pauseButton.hidden = !pause;
    setText(pauseButton, say(pause?.label));
    dealtBehindSheet &&= Boolean(open);
    const trouble = session.here.map(troubleOf).find(Boolean);
    const asked = open && session.offers("answer_request") && ASKED_BEHIND_SHEET;
    const standing = dealtBehindSheet ? DEALT_BEHIND_SHEET : asked || idleNote(session);
    const fresh = performance.now() < latestUntil ? latest : "";
    for (const line of [news, ...newsInSheets]) {
      const inView = line.parentElement === (open?.element ?? element);
      setText(line, inView ? trouble || (isRefusal && fresh) || standing || fresh : "");
      setClasses(line, { trouble: inView && trouble });
    }
  };
  const { changed, tapped, stop } = frames(draw, () => session.here.some((one) => one.isRacing));

  /** @type {(event: ServerEvent, before: View | null) => void} */
  const event = (event, before) => {
    if (event.type === "joined" && before && event.version !== tables.version) reloadIfOutdated();
    moments.note(event, before);
  };

  /** @type {(event: ServerEvent, before: View | null, view: View) => void} */
  const tell = (event, before, view) => {
    recent.note(event, before, session);
    if (event.type === "started" || !isFirstGame(session)) flying.note(event);
    // The list of tables shows none of the followed table's cards.
    if (showing !== "tables" || !isOfATable(event))
      comment(event, before, { view, ours: session.ours, me: session.me });
    if (document.hidden) callBack();
    if (bringsAGame(event)) showing = "";
    if (event.type === "started") prefersLobby = isWatching = hasJustEnded = false;
    hasJustEnded ||= endsATournament(event, before);
    if (event.type === "started" && !isRefusal) latestUntil = 0;
    if (event.type === "game_over") dealtBehindSheet = false;
    if (event.type === "started" || (event.type === "game_over" && event.reason !== "stopped"))
      lock.shut();
    if (event.type === "started") dealtBehindSheet = true;
    operator.note(event, before);
    chat.note(event, before);
    if (event.type === "said" && chat.isMuted(event)) return;
    const moved = session.invite !== invite && _("New invite: {link}", { link: session.invite });
    invite = session.invite;
    const line = moved || (before && newsLine(event, before, session));
    if (line) announce(line);
    const hidesRefusal = isRefusal && event.type !== "error" && performance.now() < latestUntil;
    if (line && !hidesRefusal && !(event.type === "said" && chat.element.open)) {
      isRefusal = event.type === "error";
      // A removal changes the invite, and must still be read.
      const cause = moved && followsRemoval && performance.now() < latestUntil ? [latest] : [];
      [latest, latestUntil] = [[...cause, line].join(" "), performance.now() + NEWS_MS];
      followsRemoval = event.type === "member_left" && event.reason === "kicked";
    }
  };

  // A hidden page is never drawn, but its tab is.
  const callBack = () => {
    const isAwaited = session.here.some(
      ({ seat, view: { phase, game, rules } }) =>
        phase === "playing" && (rules.mode === "speed" ? seat >= 0 : game?.waiting.includes(seat)),
    );
    document.title = document.hidden && isAwaited ? YOUR_TURN : TITLE;
  };

  const life = new AbortController();
  document.addEventListener("visibilitychange", callBack, { signal: life.signal });
  addEventListener("pagehide", chat.carryOver, { signal: life.signal });
  main.addEventListener("pointerdown", tapped);
  main.addEventListener("pointerdown", (press) => {
    if (!main.querySelector(".first-game")) return;
    // The child has the device again.
    if (press.target instanceof Element && press.target.closest("button")) lock.shut();
    changed();
  });
  element.addEventListener("click", changed);
  /** @param {KeyboardEvent} key */
  const onKey = (key) => {
    if (element.querySelector("dialog[open]") || key.ctrlKey || key.metaKey || key.altKey) return;
    const target = /** @type {Element} */ (key.target);
    if (target.closest?.("input, select")) return;
    if (key.code === "Space" && target.closest?.("summary, button:not(.hand, .pad, .slot, .same)"))
      return;
    // By the letter if the layout has it, and otherwise by the key's place.
    const byLetter = `Key${key.key.toUpperCase()}`;
    if (screen.press?.(byLetter, key.repeat) || screen.press?.(key.code, key.repeat)) {
      key.preventDefault();
      tapped();
    }
  };
  addEventListener("keydown", onKey, { signal: life.signal });
  const close = () => {
    life.abort();
    document.title = TITLE;
    stop();
  };
  draw();
  return { element, event, changed, close, room: session.view.room, isLocked };
}

/** @type {(element: Element, before: Element) => void} Only a change costs. */
function place(element, before) {
  if (element.parentElement !== before.parentElement) before.before(element);
}

/** @param {Session} session */
export function troubleOf({ connected, stalled, trouble, advice }) {
  if (connected) return stalled ? _("The connection has stalled…") : "";
  return `${_("Reconnecting…")} ${trouble || advice}`;
}

/** @param {Session} session In classic mode the hand says it. */
function idleNote({ here, view }) {
  return here.some(({ me }) => me?.idle) && view.rules.mode === "speed"
    ? say(FLIPPING_FOR_YOU, TAKE_OVER)
    : "";
}
