// The protocol's types, and the page's own. Only the type checker reads this file.

import type {
  Command,
  Create,
  Join,
  Online,
  QuickMatch,
  Resume,
  Rules,
  ServerEvent,
  View,
} from "./protocol.js";

export type * from "./protocol.js";

/** A command that gets someone into a room. */
export type Hello = Create | Join | QuickMatch | Resume;
/** What to do once a new room is open: seat a second player by this name, and send these. */
export type Plan = { second?: string; commands?: Command[] };
export type CommandName = Command["type"];
export type Stack = (string | null)[];

/** For code that goes through the options by name. */
// biome-ignore lint/suspicious/noExplicitAny: each option has a type of its own.
export type OptionValues = Record<string, any>;
export type Sentence = { message: Message; count: string | null; when: OptionValues };
export type Option = {
  label: Message;
  default: unknown;
  choices: unknown[];
  words: [unknown, Message][];
  unit: Message;
  sentences: Sentence[];
};

export type Confirmation = { question: Message; yes: Message; detail: Message | null };
/** A row of `menu.py`. An effect that is not a command is the name of a step. */
export type Entry = {
  effect: Command | string;
  sends?: CommandName;
  label: Message;
  confirmation?: Confirmation;
  when?: string[];
  unless?: string[];
  is_listed?: boolean;
};
/** What a menu goes by that is not in the view. */
export type Device = {
  switched_off: string[];
  online: Online | null;
  is_solo: boolean;
  shows_figures: boolean;
  has_someone_to_mute: boolean;
  asks_higher: boolean;
};

/** What `page_tables.py` writes into the page. */
export type Tables = {
  languages: string[];
  options: Record<string, Option>;
  presets: Record<string, Partial<Rules>>;
  preset_names: Record<string, Message>;
  how_to_play: Sentence[][];
  actions: Record<string, string[]>;
  names_a_member: CommandName[];
  menu: Entry[];
  tournament_from_players: number;
  party_from_players: number;
  party_instead_of: Record<string, string>;
  catch_lead: number;
  crowd_from_players: number;
  one_key_up_to_rate: number;
  handicaps_offered: number[];
  refusals: Record<string, { said: Message; count: string }>;
  colours: Record<string, string>;
  symbols: Record<string, string>;
  colour_names: Record<string, Message>;
  symbol_names: Record<string, Message>;
  features: string[];
  version: string;
};

/** Offers a key to a part, which answers whether the key is one of its own. */
export type Press = (key: string, isHeld: boolean) => boolean;
/** A piece of the screen. */
export type Part = { element: HTMLElement; update: () => void; press?: Press };
export type Sheet = Part & { element: HTMLDialogElement };
export type Screen = {
  element: HTMLElement;
  close?: () => void;
  room?: string;
  isLocked?: () => boolean;
};
export type RoomScreen = Screen & {
  event: (event: ServerEvent, before: View | null) => void;
  changed: () => void;
};
export type Layout = { name: string; widthEm: number; heightEm: number; leastPx: number };

export type Maybe<T> = T | null | undefined | false;
export type Name = { name: string };
export type Value = string | number | Name | Message | Value[];
export type Values = Record<string, Value>;
export type Message = { id: string; values?: Values; plural?: string | null; context?: string };
/** What `language.py` holds. */
export type Language = { tag: string; texts: Record<string, string[]>; plural_forms: number[] };
/** The ids of the players at this device. A shared screen has none. */
export type Me = string[];
