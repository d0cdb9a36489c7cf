// The screen that a whole room watches: no name, no seat and no buttons. Phones never load it.

import { withoutPass } from "../core/invite.js";
import { _, paragraph, say, shownName } from "../core/language.js";
import { msg, pmsg } from "../core/messages.js";
import { reloadIfOutdated } from "../core/outdated.js";
import { isLoopback } from "../core/own_address.js";
import { tables } from "../core/tables.js";
import { likelyLength } from "../presenter/advice.js";
import { isCrowd } from "../presenter/crowd.js";
import { shortNames } from "../presenter/names.js";
import { handicapOf, wins } from "../presenter/people.js";
import { presetName, summary } from "../presenter/rule_text.js";
import { STANDINGS, stage as stageOf } from "../presenter/tournament.js";
import { button, h, loadStyles, setClasses, setText, show } from "../widgets/dom.js";
import { flights } from "../widgets/flights.js";
import { languagePicker } from "../widgets/language_picker.js";
import { lessonText } from "../widgets/lesson.js";
import { dressed, memberAt } from "../widgets/looks.js";
import { operatorBar } from "../widgets/notices.js";
import { qrCode } from "../widgets/qr_code.js";
import { isAudible, play, unmuteThisPage } from "../widgets/sound.js";
import { ladder } from "../widgets/tournament_lists.js";
/** @import { Session } from "../core/session.js" */
/** @import { Member, Part, RoomScreen } from "../core/types.js" */
import { classicTable } from "./classic.js";
import { comment, isOfATable } from "./commentary.js";
import { crowdTable } from "./crowd.js";
import { frames } from "./frames.js";
import { waitingFor } from "./lobby.js";
import { newsLine } from "./news_line.js";
import { bringsAGame, RecentEvents } from "./recent_events.js";
import { resultScreen } from "./result.js";
import { troubleOf } from "./room.js";
import { allTables, breakInTheHall, championInTheHall } from "./shared_tournament.js";
import { speedTable } from "./speed.js";
import { statusOf } from "./status.js";
import { endsATournament } from "./tournament.js";

const RESULT_MS = 25_000; // Then the lobby comes back, for whoever has yet to join.
const CHAMPION_MS = 120_000; // A class looks for thirty names.
const NEWS_MS = 6000;
const ANNOUNCEMENT_MS = 60_000; // Nobody is there to put it away.
const STANDINGS_SHOWN = 6;
const LEADERS_SHOWN = 10;
const NAME_LENGTH = 10;
const WAR = say(pmsg("the game's name", "War"));
const ONLY_HERE = _(
  "Phones cannot reach this address. Put this computer on their network, and open this page by its address there.",
);

export const loadSharedStyles = () =>
  Promise.all(["shared.css", "shared_tournament.css"].map(loadStyles));

/** @type {(session: Session) => RoomScreen} */
export function sharedScreen(session) {
  const recent = new RecentEvents();
  const [status, news, main, corner] = [h("h1"), h("p", "news"), h("main"), h("div", "corner")];
  const sound = button(_("Click for sound"), () => document.documentElement.requestFullscreen?.());
  const [side, flying] = [standings(session, recent), flights(session, main)];
  const header = h("header", "", status, news, languagePicker(), sound);
  const leaders = ladder(session, LEADERS_SHOWN);
  const ahead = h("section", "leaders", h("h2", "", say(STANDINGS)), leaders.element);
  const aside = h("aside", "", side.element, ahead, corner);
  const operator = operatorBar();
  const element = h("div", "room shared", header, operator.element, main, aside, flying.element);
  let announcementTimer = 0;
  /** @type {Part} */ let screen;
  let [showing, latest, latestUntil] = ["", "", 0];

  let championUntil = 0;

  const screens = {
    lobby,
    result: resultScreen,
    table() {
      const race = isCrowd(session.view) ? crowdTable : speedTable;
      return (session.view.rules.mode === "speed" ? race : classicTable)(session, recent);
    },
    tables: allTables,
    between: breakInTheHall,
    champion: championInTheHall,
  };
  /** @returns {keyof typeof screens} */
  const wanted = () => {
    const { game, result, stage, tournament } = session.view;
    const sinceFinale = performance.now() - recent.finaleUntil;
    if (game && tournament) {
      if (tournament.tables.length === 1 && (!result || sinceFinale < 0)) return "table";
      if (stage === "over") return performance.now() < championUntil ? "champion" : "lobby";
      return stage === "between" ? "between" : "tables";
    }
    if (!game || (result && (!recent.finaleUntil || sinceFinale > RESULT_MS))) return "lobby";
    return result && sinceFinale > 0 ? "result" : "table";
  };
  const draw = () => {
    const { view, invite } = session;
    const next = wanted();
    if (showing !== next) {
      showing = next;
      screen = screens[next](session, recent);
      main.replaceChildren(screen.element);
      element.dataset.showing = showing;
    }
    for (const part of [screen, view.tournament ? leaders : side]) part.update();
    side.element.hidden = Boolean(view.tournament);
    ahead.hidden = !view.tournament?.standings.some(({ played }) => played);
    flying.launch();
    const trouble = troubleOf(session);
    const isPlayed = showing === "table" && view.phase === "playing";
    const parts = [
      showing !== "lobby" &&
        (showing !== "table" || view.stage === "playing") &&
        say(stageOf(view)),
      ...(isPlayed ? statusOf(session, recent) : []),
    ];
    setText(status, parts.filter(Boolean).join(" · ") || WAR);
    setText(news, trouble || (performance.now() < latestUntil ? latest : ""));
    setClasses(news, { trouble });
    setClasses(element, {
      "crowd-race": showing === "table" && isCrowd(view),
      fighting: showing === "table" && view.game?.at_war.length && !isCrowd(view),
    });
    sound.hidden = isAudible();
    show(corner, [invite, view.locked], () => [
      !isLoopback(invite) && !view.locked && qrCode(session),
      h("p", { className: "code", translate: false }, view.room),
    ]);
  };
  const { changed, stop } = frames(draw, () => false);
  unmuteThisPage();
  const awake = new AbortController();
  keepDisplayAwake(awake.signal);
  draw();
  return {
    element,
    changed,
    event(event, before) {
      recent.note(event, before, session);
      flying.note(event);
      if (showing !== "tables" || !isOfATable(event)) comment(event, before, session);
      if (bringsAGame(event)) showing = "";
      if (endsATournament(event, before)) championUntil = performance.now() + CHAMPION_MS;
      // A final has a fanfare of its own.
      if (event.type === "series_changed" && event.champion && showing === "tables") play("win");
      if (event.type === "joined" && before) reloadIfOutdated();
      if (operator.note(event, before)) {
        clearTimeout(announcementTimer);
        announcementTimer = setTimeout(operator.clear, ANNOUNCEMENT_MS);
      }
      const line = before && newsLine(event, before, session);
      if (line) [latest, latestUntil] = [line, performance.now() + NEWS_MS];
    },
    close() {
      stop();
      awake.abort();
    },
  };
}

/** @param {AbortSignal} signal Browsers allow this only over HTTPS, or on the server's computer. */
function keepDisplayAwake(signal) {
  /** @type {WakeLockSentinel | null} */ let lock;
  // It is refused to a hidden page, and on a low battery.
  const ask = async () => {
    lock = await navigator.wakeLock?.request("screen").catch(() => null);
  };
  signal.addEventListener("abort", () => lock?.release());
  document.addEventListener("visibilitychange", ask, { signal });
  ask();
}

/** @type {(session: Session) => Part} */
function lobby(session) {
  const [invite, crowd, rules] = [h("section", "way-in"), h("ul", "crowd"), h("section", "rules")];
  const next = h("p", "next");
  /** @type {Map<string, HTMLElement>} They stay, so that only a newcomer pops in. */
  const guests = new Map();
  const update = () => {
    const { view } = session;
    const players = view.members.filter((member) => !member.watching);
    show(invite, [session.invite, view.locked], () => [
      ...(isLoopback(session.invite)
        ? [h("h2", "", _("Only this computer can join")), h("p", "warning", ONLY_HERE)]
        : [
            h("h2", "", view.locked ? _("The room is locked.") : _("Scan to play")),
            !view.locked && qrCode(session),
          ]),
      h("p", { className: "code", translate: false }, view.room),
      h(
        "p",
        { translate: false, dir: "ltr" },
        withoutPass(session.invite).replace(/^https?:\/\//, ""),
      ),
    ]);
    for (const [id, guest] of guests) {
      if (players.some((member) => member.id === id)) continue;
      guest.remove();
      guests.delete(id);
    }
    for (const member of players) {
      const guest = guests.get(member.id) ?? crowd.appendChild(h("li"));
      guests.set(member.id, guest);
      show(dressed(guest, member), [member, view.rules.mode], () => guestParts(session, member));
      setClasses(guest, { away: member.away });
    }
    crowd.dataset.size = players.length > 15 ? "many" : players.length > 6 ? "some" : "few";
    const lines = [say(summary(view)[1], likelyLength(view))];
    if (view.rules.mode === "speed") lines.unshift(lessonText(view));
    const game = view.rules.mode === "speed" ? msg("Speed War") : msg("Classic War");
    const title = say(tables.preset_names[presetName(view.rules) ?? ""] ?? game);
    show(rules, [title, lines], () => [h("h2", "", title), h("p", "", paragraph(lines))]);
    setText(next, waitingFor(session));
  };
  return { element: h("div", "foyer", invite, crowd, rules, next), update };
}

/** @type {(session: Session, member: Member) => HTMLElement[]} */
function guestParts({ view }, member) {
  const notes = [
    member.wins > 0 && wins(member.wins),
    handicapOf(member, view),
    member.wants_rematch && pmsg("beside a name", "wants a rematch"),
    member.away && pmsg("beside a name", "away"),
  ];
  const name = h("bdi", { translate: false }, shownName(member.name));
  return [
    name,
    h(
      "small",
      "",
      notes
        .filter(Boolean)
        .map((note) => say(note))
        .join(" · "),
    ),
  ];
}

/** @type {(session: Session, recent: RecentEvents) => Part} The leaders, and a star for each win. */
function standings(session, recent) {
  const [title, list] = [h("h2"), h("ol")];
  const element = h("section", "leaders", title, list);
  const update = () => {
    const { view } = session;
    const { scores = [], names = [] } = (isCrowd(view) ? recent.standings(view) : view.game) ?? {};
    const short = shortNames(names.map(shownName), (text) => [...text].length <= NAME_LENGTH);
    const leaders = [...scores.keys()].sort((a, b) => scores[b] - scores[a]);
    const rows = leaders.slice(0, STANDINGS_SHOWN).map((seat) => ({
      name: short[seat],
      score: scores[seat],
      member: memberAt(view, seat),
    }));
    const goal = view.rules.first_to;
    setClasses(element, { series: goal });
    setText(title, goal ? _("First to {goal}", { goal }) : _("Standings"));
    show(list, [rows, goal], () =>
      rows.map(({ name, score, member }) => {
        const won = member?.wins ?? 0;
        const toGo = "☆".repeat(Math.max(0, (goal ?? 0) - won));
        const stars = won > 5 ? `★ ${won}` : "★".repeat(won) + toGo;
        const label = dressed(h("bdi", { className: "name", translate: false }, name), member);
        return h("li", "", label, h("b", "", String(score)), stars && h("small", "", stars));
      }),
    );
  };
  return { element, update };
}
