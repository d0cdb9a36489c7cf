// Generated from the structs of war_protocol by `python -m tools.page_types`.

export type ServerEvent =
  | Joined
  | InviteChanged
  | Error
  | Ok
  | Pong
  | RoomFound
  | HistoryEvent
  | Rooms
  | MemberJoined
  | MemberChanged
  | MemberLeft
  | LapsedChanged
  | RoomChanged
  | KeepingChanged
  | RoomDeleted
  | SeriesChanged
  | TournamentChanged
  | ScoresChanged
  | FollowingChanged
  | RequestsChanged
  | DealChanged
  | DrainChanged
  | Said
  | ChatCleared
  | Started
  | Flipped
  | Caught
  | War
  | RoundOver
  | Comeback
  | Replaced
  | ClockChanged
  | GameOver
  | RecordsBroken;

export type Command =
  | Create
  | Join
  | Resume
  | Peek
  | History
  | QuickMatch
  | ListRooms
  | Ping
  | Flip
  | Leave
  | Chat
  | AutoFlip
  | Watch
  | Follow
  | Start
  | SetRules
  | ChangeRules
  | AddBot
  | Kick
  | MakeHost
  | Lock
  | Publish
  | Pause
  | Finish
  | EndGame
  | SetHandicap
  | EvenOut
  | AnswerRequest
  | GoOnline
  | SetLook
  | WantRematch
  | DeleteRoom;

export interface AddBot {
  type: "add_bot";
  pace?: "fast" | "medium" | "slow";
  id?: number | string | null;
  ack?: boolean;
}

export interface AnswerRequest {
  type: "answer_request";
  player: string;
  number: number;
  agree: boolean;
  id?: number | string | null;
  ack?: boolean;
}

export interface AutoFlip {
  type: "auto_flip";
  on: boolean;
  id?: number | string | null;
  ack?: boolean;
}

export interface BiggestWar {
  round: number;
  depth: number;
  pot: number;
  winners: number[];
}

export interface Caught {
  type: "caught";
  seat: number;
  by: number;
  counts: number[];
  scores: number[];
  waiting: number[];
  took: boolean;
  scored?: boolean;
}

export interface ChangeRules {
  type: "change_rules";
  rules: Record<string, unknown>;
  id?: number | string | null;
  ack?: boolean;
}

export interface Chat {
  type: "chat";
  text: string;
  id?: number | string | null;
  ack?: boolean;
}

export interface ChatCleared {
  type: "chat_cleared";
}

export interface ChatLine {
  player: string;
  name: string;
  text: string;
}

export interface ClockChanged {
  type: "clock_changed";
  paused: string | null;
  hurried: boolean;
  starts_in_ms: number;
  time_left_ms: number | null;
}

export interface Comeback {
  type: "comeback";
  seat: number;
  giver: number;
  given: number;
}

export interface Create {
  type: "create";
  name: string;
  rules?: Partial<Rules> | null;
  public?: boolean;
  key?: string | null;
  id?: number | string | null;
  ack?: boolean;
}

export interface DealChanged {
  type: "deal_changed";
  deals_in_ms: number | null;
}

export interface DeleteRoom {
  type: "delete_room";
  id?: number | string | null;
  ack?: boolean;
}

export interface DrainChanged {
  type: "drain_changed";
  draining: boolean;
}

export interface EndGame {
  type: "end_game";
  id?: number | string | null;
  ack?: boolean;
}

export interface Error {
  type: "error";
  code: string;
  message: string;
  id?: number | string | null;
  reason?: string | null;
  fill?: number | null;
  values?: Record<string, number | string | string[]> | null;
}

export interface EvenOut {
  type: "even_out";
  id?: number | string | null;
  ack?: boolean;
}

export interface Finish {
  type: "finish";
  id?: number | string | null;
  ack?: boolean;
}

export interface Flip {
  type: "flip";
  id?: number | string | null;
  ack?: boolean;
}

export interface Flipped {
  type: "flipped";
  seat: number;
  cards: (string | null)[];
  waiting: number[];
  by_table: boolean;
}

export interface Follow {
  type: "follow";
  table?: number | null;
  id?: number | string | null;
  ack?: boolean;
}

export interface FollowingChanged {
  type: "following_changed";
  following: number;
  phase: "lobby" | "over" | "playing";
  game: Game;
  result: Result | null;
}

export interface Game {
  players: string[];
  names: string[];
  counts: number[];
  scores: number[];
  waiting: number[];
  round: number;
  lanes: ((string | null)[])[];
  table: ((string | null)[])[];
  at_war: number[];
  depth: number;
  paused: string | null;
  hurried: boolean;
  starts_in_ms: number;
  time_left_ms: number | null;
  last_war: BiggestWar | null;
}

export interface GameOver {
  type: "game_over";
  winners: number[];
  reason: string;
  counts: number[];
  scores: number[];
  places: number[];
  wars: number;
  biggest_war: BiggestWar | null;
  history: number[][];
  taps_per_minute?: (number | null)[];
  catches?: number[];
  tap_percents?: number[];
  rules?: Rules;
}

export interface GoOnline {
  type: "go_online";
  on: boolean;
  id?: number | string | null;
  ack?: boolean;
}

export interface History {
  type: "history";
  page?: number;
  room?: string | null;
  pass?: string | null;
  token?: string | null;
  id?: number | string | null;
  ack?: boolean;
}

export interface HistoryEvent {
  type: "history";
  room: string;
  games: PastGame[];
  page: number;
  pages: number;
  overview?: Overview | null;
  tournaments?: PastTournament[];
}

export interface InviteChanged {
  type: "invite_changed";
  invite: string | null;
  online: Online | null;
  pass: string;
  qr?: string[];
}

export interface Join {
  type: "join";
  room: string;
  name: string;
  watch?: boolean;
  key?: string | null;
  if_away?: "ask" | "tell" | null;
  screen?: boolean;
  pass?: string | null;
  id?: number | string | null;
  ack?: boolean;
}

export interface Joined {
  type: "joined";
  room: string;
  player: string;
  token: string;
  view: View;
  features: string[];
  pass: string;
  invite?: string | null;
  online?: Online | null;
  switched_off?: string[];
  lan_invite?: string | null;
  version?: string | null;
  speed_percent?: number;
}

export interface KeepingChanged {
  type: "keeping_changed";
  opener: string | null;
  not_kept: string | null;
  kept_days: number | null;
}

export interface Kick {
  type: "kick";
  player: string;
  id?: number | string | null;
  ack?: boolean;
}

export interface LapsedChanged {
  type: "lapsed_changed";
  lapsed: Member[];
}

export interface Leave {
  type: "leave";
  id?: number | string | null;
  ack?: boolean;
}

export interface Limits {
  decks: number;
  round_limit: number | null;
  time_limit_s: number | null;
}

export interface ListRooms {
  type: "list_rooms";
  page?: number;
  id?: number | string | null;
  ack?: boolean;
}

export interface Listing {
  room: string;
  host: string;
  mode: "classic" | "speed";
  phase: "lobby" | "over" | "playing";
  players: number;
  max_players: number;
}

export interface Lock {
  type: "lock";
  on: boolean;
  id?: number | string | null;
  ack?: boolean;
}

export interface MakeHost {
  type: "make_host";
  player: string;
  id?: number | string | null;
  ack?: boolean;
}

export interface Member {
  id: string;
  name: string;
  bot: "fast" | "medium" | "slow" | null;
  watching: boolean;
  away: boolean;
  idle: boolean;
  auto: boolean;
  wins: number;
  tap_percent: number;
  colour: string | null;
  symbol: string | null;
  screen: boolean;
  wants_rematch: boolean;
}

export interface MemberChanged {
  type: "member_changed";
  member: Member;
}

export interface MemberJoined {
  type: "member_joined";
  member: Member;
}

export interface MemberLeft {
  type: "member_left";
  player: string;
  name: string;
  reason: string;
  banned?: boolean;
}

export interface Ok {
  type: "ok";
  id: number | string;
  fill?: number | null;
}

export interface Online {
  on: boolean;
  news: string;
  trouble: boolean;
  sentences: Sentence[];
}

export interface Overview {
  players: PlayerTotals[];
  times: number[];
  pairs: PairTotals[];
  records: RoomRecord[];
}

export interface PairTotals {
  players: number[];
  ahead: number[];
  level: number;
}

export interface PastGame {
  number: number;
  ended_at: number;
  rules: Rules;
  reason: string;
  rounds: number;
  wars: number;
  biggest_war: BiggestWar | null;
  players: PastPlayer[];
  tournament?: number | null;
  tournament_round?: number | null;
}

export interface PastPlayer {
  player: string;
  name: string;
  bot: boolean;
  place: number;
  score: number;
  won: boolean;
  taps_per_minute?: number | null;
  catches?: number | null;
  tap_percent?: number | null;
}

export interface PastTournament {
  number: number;
  games: number;
  is_over: boolean;
  champion: string | null;
  standings: Standing[];
}

export interface Pause {
  type: "pause";
  on: boolean;
  id?: number | string | null;
  ack?: boolean;
}

export interface Peek {
  type: "peek";
  room: string;
  pass?: string | null;
  id?: number | string | null;
  ack?: boolean;
}

export interface Ping {
  type: "ping";
  rtt_ms?: number | null;
  in_order?: boolean;
  id?: number | string | null;
  ack?: boolean;
}

export interface PlayerTotals {
  player: string;
  name: string;
  bot: boolean;
  games: number;
  wins: number;
  streak: number;
  best_streak: number;
  wins_over_time: number[];
}

export interface Pong {
  type: "pong";
  pings: Record<string, number>;
  id?: number | string | null;
}

export interface Publish {
  type: "publish";
  on: boolean;
  id?: number | string | null;
  ack?: boolean;
}

export interface QuickMatch {
  type: "quick_match";
  name: string;
  mode?: "classic" | "speed";
  key?: string | null;
  id?: number | string | null;
  ack?: boolean;
}

export interface RecordsBroken {
  type: "records_broken";
  records: RoomRecord[];
}

export interface Replaced {
  type: "replaced";
  seat: number;
  player: string;
  name: string;
}

export interface RequestsChanged {
  type: "requests_changed";
  seat_requests: SeatRequest[];
}

export interface Result {
  winners: number[];
  reason: string;
  places: number[];
  wars: number;
  biggest_war: BiggestWar | null;
  history: number[][];
  taps_per_minute: (number | null)[];
  catches: number[];
  tap_percents: number[];
  rules: Rules;
  records: RoomRecord[];
}

export interface Resume {
  type: "resume";
  room: string;
  token: string;
  id?: number | string | null;
  ack?: boolean;
}

export interface RoomChanged {
  type: "room_changed";
  host: string | null;
  public: boolean;
  locked: boolean;
  rules: Rules;
  limits: Limits;
}

export interface RoomDeleted {
  type: "room_deleted";
}

export interface RoomFound {
  type: "room_found";
  room: string;
  host: string | null;
  mode: "classic" | "speed";
  phase: "lobby" | "over" | "playing";
  players: number;
  max_players: number;
  locked: boolean;
  people?: Member[];
  played_at?: number | null;
}

export interface RoomRecord {
  kind: string;
  value: number;
  names: string[];
  set_at: number;
  previous: number | null;
}

export interface Rooms {
  type: "rooms";
  rooms: Listing[];
  page: number;
  pages: number;
}

export interface RoundOver {
  type: "round_over";
  round: number;
  winners: number[];
  pot: string[];
  table: ((string | null)[])[];
  face_down: string[][];
  depth: number;
  counts: number[];
  scores: number[];
  waiting: number[];
}

export interface Rules {
  mode: "classic" | "speed";
  scoring: "cards" | "points";
  catch_points: number | null;
  round_limit: number | null;
  time_limit_s: number | null;
  comeback: boolean;
  decks: number | null;
  jokers: boolean;
  twos_beat_aces: boolean;
  ask_higher: boolean;
  face_down: number;
  short_war: "last_card" | "lose";
  max_flip_rate: number;
  flip_timeout_s: number | null;
  first_to: number | null;
  tournament: number | null;
  max_players: number;
}

export interface Said {
  type: "said";
  player: string;
  name: string;
  text: string;
}

export interface ScoresChanged {
  type: "scores_changed";
  scores: number[][];
}

export interface SeatRequest {
  player: string;
  name: string;
  number: number;
}

export interface Sentence {
  id: string;
  values?: Record<string, string | number>;
  plural?: string | null;
}

export interface SeriesChanged {
  type: "series_changed";
  champion: string | null;
}

export interface SetHandicap {
  type: "set_handicap";
  player: string;
  tap_percent: number;
  id?: number | string | null;
  ack?: boolean;
}

export interface SetLook {
  type: "set_look";
  colour?: string | null;
  symbol?: string | null;
  id?: number | string | null;
  ack?: boolean;
}

export interface SetRules {
  type: "set_rules";
  rules: Partial<Rules>;
  id?: number | string | null;
  ack?: boolean;
}

export interface Standing {
  player: string;
  name: string;
  place: number;
  wins: number;
  played: number;
  rivals_wins: number;
  left: boolean;
}

export interface Start {
  type: "start";
  id?: number | string | null;
  ack?: boolean;
}

export interface Started {
  type: "started";
  players: string[];
  names: string[];
  counts: number[];
  scores: number[];
  waiting: number[];
  starts_in_ms: number;
  time_left_ms: number | null;
  following?: number;
}

export interface TableScore {
  players: string[];
  names: string[];
  scores: number[];
  winners: number[] | null;
}

export interface Tournament {
  number: number;
  games: number;
  round: number;
  paused: boolean;
  tables: TableScore[];
  standings: Standing[];
  next: ((string | null)[])[];
}

export interface TournamentChanged {
  type: "tournament_changed";
  stage: string;
  tournament: Tournament | null;
}

export interface View {
  room: string;
  phase: "lobby" | "over" | "playing";
  host: string | null;
  public: boolean;
  locked: boolean;
  rules: Rules;
  limits: Limits;
  members: Member[];
  game: Game | null;
  result: Result | null;
  chat: ChatLine[];
  quick_match: boolean;
  deals_in_ms: number | null;
  champion: string | null;
  seat_requests: SeatRequest[];
  lapsed: Member[];
  draining: boolean;
  opener: string | null;
  not_kept: string | null;
  kept_days: number | null;
  stage: string;
  following: number;
  tournament: Tournament | null;
}

export interface WantRematch {
  type: "want_rematch";
  on: boolean;
  id?: number | string | null;
  ack?: boolean;
}

export interface War {
  type: "war";
  seats: number[];
  depth: number;
  table: ((string | null)[])[];
  counts: number[];
  scores: number[];
  waiting: number[];
}

export interface Watch {
  type: "watch";
  on: boolean;
  id?: number | string | null;
  ack?: boolean;
}
