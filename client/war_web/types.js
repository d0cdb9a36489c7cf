// The shapes in protocol.md. Only the type checker reads this file.

/**
 * @typedef {(string | null)[]} Stack
 * @typedef {{ mode: string, face_down: number, short_war: string, jokers: boolean,
 *   decks: number | null, scoring: string, round_limit: number | null,
 *   time_limit_s: number | null, max_players: number, flip_timeout_s: number | null,
 *   max_flip_rate: number }} Rules
 * @typedef {{ decks: number, round_limit: number | null, time_limit_s: number | null }} Limits
 * @typedef {{ id: string, name: string, bot: string | null, watching: boolean, away: boolean,
 *   idle: boolean, auto: boolean, wins: number }} Member
 * @typedef {{ players: string[], names: string[], counts: number[], scores: number[],
 *   waiting: number[], round: number, lanes: Stack[], table: Stack[], at_war: number[],
 *   depth: number, paused: string | null, hurried: boolean, starts_in_ms: number,
 *   time_left_ms: number | null }} Game
 * @typedef {{ round: number, depth: number, pot: number, winners: number[] }} BiggestWar
 * @typedef {{ winners: number[], reason: string, places: number[], wars: number,
 *   biggest_war: BiggestWar | null, history: number[][] }} Result
 * @typedef {{ player: string, name: string, text: string }} ChatLine
 * @typedef {{ room: string, phase: string, host: string | null, public: boolean,
 *   locked: boolean, rules: Rules, limits: Limits, members: Member[], game: Game | null,
 *   result: Result | null, chat: ChatLine[] }} View
 * @typedef {{ room: string, host: string, mode: string, phase: string, players: number,
 *   max_players: number }} Listing
 * @typedef {{ round: number, winners: number[], pot: string[], table: Stack[],
 *   face_down: string[][], depth: number, counts: number[] }} RoundOver
 * @typedef {{ type: string } & Record<string, any>} Message A command or an event.
 * @typedef {{ element: HTMLElement, update: () => void }} Part A piece of the screen.
 */

export {};
