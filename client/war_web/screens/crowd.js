// What a crowd's race shows in place of everyone's lanes: the leaders, your place, and the war.

import { say, shownName } from "../core/language.js";
import { pmsg } from "../core/messages.js";
import { cardsToEndWar } from "../core/turns.js";
import * as crowd from "../presenter/crowd.js";
import { warIsEnding } from "../presenter/race.js";
/** @import { Session } from "../core/session.js" */
/** @import { RecentEvents } from "./recent_events.js" */
/** @import { Game, Part } from "../core/types.js" */
import { h, setClasses, setStyle, setText, show } from "../widgets/dom.js";
import { dressed, memberAt } from "../widgets/looks.js";
import { fittedName } from "../widgets/name_label.js";
import { speedTable } from "./speed.js";

const ROW = { widthEm: 13, heightEm: 1.7 };
const MANY = 20;
const MOST_FOR_A_RACER = 8;

/** @type {(session: Session, recent: RecentEvents) => Part} */
export const crowdTable = (session, recent) =>
  speedTable(session, recent, { leaders, ownPlace, warGauge });

/** @type {(session: Session, recent: RecentEvents) => Part} As many as there is room for. */
function leaders(session, recent) {
  const names = () => (session.view.game?.names ?? []).map(shownName);
  const rows = names().map((_, seat) => {
    const [place, name, score] = [h("b"), fittedName(names, seat), h("span", "count")];
    return { place, name, score, element: h("li", "", place, name.element, score) };
  });
  const element = h("ol", "ranking");
  setClasses(element, { many: rows.length > MANY });
  const isRacing = session.here.some(({ seat }) => seat >= 0);
  let roomFor = 0;
  const update = () => {
    const game = recent.standings(session.view);
    const seats = crowd.ranking(game).slice(0, roomFor);
    show(element, [seats, game.scores, game.players], () =>
      seats.map((seat) => {
        const { place, name, score, element: row } = rows[seat];
        const member = memberAt(session.view, seat);
        setText(place, String(crowd.place(game, seat)));
        setText(score, String(game.scores[seat]));
        setStyle(row, "--share", game.scores[seat] / Math.max(1, ...game.scores));
        setClasses(row, { mine: session.ours.includes(game.players[seat]) });
        dressed(name.element, member);
        name.update();
        return dressed(row, member);
      }),
    );
  };
  new ResizeObserver(([{ contentRect: box }]) => {
    const emPx = Number.parseFloat(getComputedStyle(element).fontSize);
    const most = Math.min(rows.length, isRacing ? MOST_FOR_A_RACER : rows.length);
    const down = Math.floor(box.height / emPx / ROW.heightEm);
    const across = Math.max(1, Math.floor(box.width / emPx / ROW.widthEm));
    roomFor = Math.min(most, down * across);
    const columns = Math.ceil(roomFor / down) || 1;
    setStyle(element, "--rows", Math.ceil(roomFor / columns));
    update();
  }).observe(element);
  return { element, update };
}

/** @type {(session: Session, recent: RecentEvents) => Part} */
function ownPlace(session, recent) {
  const [place, score] = [h("span"), h("span")];
  const update = () => {
    const { view, seat } = session;
    const game = recent.standings(view);
    setText(place, say(crowd.placeOfAll(game, seat)));
    setText(score, say(crowd.score(view, game, seat)));
  };
  return { element: h("p", "own-place", place, score), update };
}

/** @type {(session: Session) => Part} Wars are too short for words, so one fills a bar as it ends. */
function warGauge(session) {
  const element = h("p", "war-gauge", say(pmsg("a tie's fight", "War")), h("span"));
  const update = () => {
    const { view } = session;
    const game = /** @type {Game} */ (view.game);
    const steps = view.rules.face_down + 2;
    const isOn = game.at_war.length > 0;
    setStyle(element, "--fought", isOn ? 1 - cardsToEndWar(view.rules, game) / steps : 0);
    setClasses(element, { ending: warIsEnding(view, game) });
  };
  return { element, update };
}
