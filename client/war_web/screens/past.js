// A room's past: wins over time, the records, each pair's record, the last games and the files.

import { _, locale, say, shownName } from "../core/language.js";
import { msg } from "../core/messages.js";
import { asCsv, asJson } from "../core/past_files.js";
/** @import { Session } from "../core/session.js" */
/** @import { HistoryEvent, Message, Overview, PairTotals, Part, PastGame,
  PlayerTotals } from "../core/types.js" */
import * as past from "../presenter/past.js";
import { record } from "../presenter/records.js";
import { standing as placed } from "../presenter/tournament.js";
import { button, h, setStyle, setText, show } from "../widgets/dom.js";
import { dressed } from "../widgets/looks.js";
import { winsChart } from "../widgets/wins_chart.js";

const AT_FIRST = 5;
const ALL_PAIRS_UP_TO = 6;
const MOMENT = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" });
const NOT_READ = msg("The past games could not be read. Try again in a few seconds.");
const FILES = [
  { label: _("Download CSV"), suffix: "csv", type: "text/csv", write: asCsv },
  { label: _("Download JSON"), suffix: "json", type: "application/json", write: asJson },
];
const KEEP_FILE_MS = 60_000;

/** @type {(session: Session) => Part} */
export function pastScreen(session) {
  const element = h("div", { className: "scroll", tabIndex: 0 }, h("p", "centred", _("Loading…")));
  let readAt = session.view.result;
  const read = async () => {
    const first = await pageOf(session, 0);
    const retry = h("div", "panel", h("p", "", say(NOT_READ)), button(_("Try again"), read));
    const { games = [], overview, tournaments } = first ?? {};
    show(element, [games, overview, tournaments], () =>
      overview ? panels(session, games, overview) : [retry],
    );
  };
  const update = () => {
    const { result } = session.view;
    if (result && result !== readAt) read();
    readAt = result;
  };
  read();
  return { element, update };
}

/** @type {(session: Session, page: number) => Promise<HistoryEvent | undefined>} */
async function pageOf(session, page) {
  await session.reconnected();
  const refusal = await session.do({ type: "history", page });
  if (refusal === "disconnected") return pageOf(session, page);
  return refusal ? undefined : session.history[page];
}

/** @type {(session: Session, games: PastGame[], overview: Overview) => HTMLElement[]} */
function panels(session, games, overview) {
  const { members, lapsed } = session.view;
  /** @param {PlayerTotals} player */
  const lookOf = ({ player }) => [...members, ...lapsed].find(({ id }) => id === player);
  /** @param {PlayerTotals} player */
  const nameOf = (player) =>
    dressed(
      h("strong", "name", h("bdi", { translate: false }, shownName(player.name))),
      lookOf(player),
    );
  /** @param {PlayerTotals} player */
  const standing = (player) =>
    h(
      "li",
      session.ours.includes(player.player) ? "ours" : "",
      nameOf(player),
      h("span", "", say(past.wins(player))),
      h("small", "small", say(...past.streaks(player))),
    );
  const records = overview.records.flatMap((best) => {
    const [said, when] = [record(best), MOMENT.format(best.set_at * 1000)];
    return said ? [h("li", "", h("span", "", say(said)), h("small", "small", when))] : [];
  });
  const lately = past.lately(games);
  const made = [
    h("p", "centred", say(...past.extent(games))),
    ...tournamentPanels(session),
    overview.players.length > 0 &&
      panel(
        past.WINS,
        winsChart(overview, lookOf),
        ...list("totals", overview.players.map(standing)),
        lately && h("p", "", say(lately)),
      ),
    records.length > 0 && panel(past.RECORDS, ...list("records", records)),
    overview.pairs.length > 0 && pairsPanel(overview, session.ours, nameOf),
    games.length > 0 && panel(past.GAMES, ...list("games", games.map(gameRow))),
    games.length > 0 && filesPanel(session),
  ];
  return made.filter((each) => each !== false);
}

/** @param {Session} session */
const tournamentPanels = ({ history, ours }) =>
  (history[0].tournaments ?? []).map((each) => {
    const rows = each.standings.map((row) =>
      h("li", ours.includes(row.player) ? "ours" : "", say(...placed(row))),
    );
    return panel(past.tournamentTitle(each), ...list("records", rows));
  });

/** @type {(heading: Message, ...content: (HTMLElement | false | null)[]) => HTMLElement} */
const panel = (heading, ...content) => h("section", "panel", h("h2", "", say(heading)), ...content);

/** @type {(className: string, rows: HTMLElement[]) => HTMLElement[]} A long one starts short. */
function list(className, rows) {
  const isShort = rows.length <= AT_FIRST + 1;
  const first = rows.filter((row, at) => isShort || at < AT_FIRST || row.matches(".ours"));
  const element = h("ul", { className, tabIndex: -1 }, ...first);
  const more = button(_("Show more"), () => {
    element.replaceChildren(...rows);
    element.focus({ preventScroll: true });
    more.remove();
  });
  return isShort ? [element] : [element, more];
}

/**
 * A class has hundreds of pairs, so there the reader chooses whose to see.
 * @type {(overview: Overview, me: string[], nameOf: (player: PlayerTotals) => HTMLElement) => HTMLElement}
 */
function pairsPanel(overview, me, nameOf) {
  const { players } = overview;
  /** @type {(pair: PairTotals, first?: number) => HTMLElement} */
  const row = (pair, first) => {
    const sides = pair.players[1] === first ? [1, 0] : [0, 1];
    const [one, other] = sides.map((side) => nameOf(players[pair.players[side]]));
    const [ahead, behind] = sides.map((side) => pair.ahead[side]);
    const bar = h("i");
    setStyle(bar, "--share", ahead + behind ? ahead / (ahead + behind) : 0.5);
    const figures = [h("b", "", String(ahead)), bar, h("b", "", String(behind))];
    const shown = [one, other, h("p", "", ...figures), h("small", "small", say(past.ties(pair)))];
    const ariaLabel = say(...past.headToHead(overview, pair));
    return h("li", "", h("div", { role: "img", ariaLabel }, ...shown));
  };
  const how = h("p", "small", say(past.HOW_PAIRS_COUNT));
  if (overview.pairs.length <= ALL_PAIRS_UP_TO) {
    const rows = past.pairs(overview, me).map((pair) => row(pair));
    return panel(past.PAIRS, how, ...list("pairs", rows));
  }
  const options = players.map(({ name }) => h("option", { translate: false }, shownName(name)));
  const [whose, theirs] = [
    h("select", { ariaLabel: say(past.PAIRS) }, ...options),
    h("div", "theirs"),
  ];
  const choose = () => {
    const chosen = whose.selectedIndex;
    const pairs = overview.pairs.filter((pair) => pair.players.includes(chosen));
    theirs.replaceChildren(
      ...list(
        "pairs",
        pairs.map((pair) => row(pair, chosen)),
      ),
    );
  };
  whose.selectedIndex = Math.max(
    0,
    players.findIndex(({ player }) => me.includes(player)),
  );
  whose.onchange = choose;
  choose();
  return panel(past.PAIRS, how, whose, theirs);
}

/** @param {PastGame} game */
const gameRow = (game) =>
  h(
    "li",
    "",
    h("b", "", say(past.outcome(game))),
    h(
      "small",
      "small",
      h("bdi", "", MOMENT.format(game.ended_at * 1000)),
      " · ",
      say(past.rules(game)),
    ),
    ...past.details(game).map((line) => h("span", "", say(line))),
  );

/** @param {Session} session */
function filesPanel(session) {
  const status = h("p", { className: "small", role: "status" });
  let isBusy = false;
  /** @param {(typeof FILES)[number]} file */
  const download = async ({ suffix, type, write }) => {
    if (isBusy) return;
    isBusy = true;
    setText(status, _("Loading…"));
    const all = await everything(session);
    isBusy = false;
    setText(status, all ? "" : say(NOT_READ));
    if (!all) return;
    const href = URL.createObjectURL(new Blob([write(all)], { type: `${type};charset=utf-8` }));
    h("a", { href, download: `war-${all.room}.${suffix}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
  };
  const buttons = FILES.map((file) => button(file.label, () => download(file)));
  const what = h("p", "small", _("Every game that is kept. A spreadsheet opens the CSV."));
  return h("section", "panel", h("div", "row", ...buttons), what, status);
}

/** @param {Session} session */
async function everything(session) {
  const first = await pageOf(session, 0);
  if (!first?.overview) return;
  // A game that ends meanwhile pushes one that was read on to the next page.
  const games = new Map(first.games.map((game) => [game.number, game]));
  for (let page = 1; page < first.pages; page++) {
    const older = await pageOf(session, page);
    if (!older) return;
    for (const game of older.games) games.set(game.number, game);
  }
  return {
    room: first.room,
    games: [...games.values()],
    overview: first.overview,
    tournaments: first.tournaments ?? [],
  };
}
