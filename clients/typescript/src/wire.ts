/** What the server writes, as docs/protocol.md defines it. */

export const VERSION = 1;

export type Id = string | number;
export type Point = readonly [x: number, y: number, z?: number];
export type Values = Record<string, unknown>;
export type State = "succeeded" | "refused" | "failed" | "cancelled" | "expired";
export type Status = "visible" | "remembered" | "missing" | "elsewhere" | "forgotten";

export interface Field {
  name: string;
  type: string;
}

export interface Class {
  name: string;
  bases: string[];
  event: boolean;
  sight: number | null;
  properties: (Field & { stored: boolean; static: boolean })[];
}

export interface Action {
  name: string;
  parameters: Field[];
  joint: boolean;
}

export interface Welcome {
  type: "welcome";
  max_size: number;
  heartbeat: number;
  patience: number;
  lockstep: boolean;
  contract: { classes: Class[]; actions: Action[] };
}

export interface Ended {
  id: Id;
  state: State;
  code: string;
  reason: string;
  value: unknown;
}

export interface Batch {
  seq: number;
  time: number;
  problems: { reason: string; about: Id | null }[];
}

export interface Started {
  id: number;
  agent: Id;
  action: string;
  args: Values;
}

/** Something that a character has said. `text` is a sentence, for a speech bubble or a log. */
export interface Speech {
  agent: Id;
  to: Id[] | null;
  performative: string;
  channel: string;
  content: unknown;
  text: string;
}

export interface Stepped extends Batch {
  type: "stepped";
  changed: { id: Id; values: Values }[];
  cancelled: number[];
  actions: Started[];
  said: Speech[];
  results: Ended[];
}

export interface Joined {
  agent: Id;
  mind: string;
  class: string;
  params: unknown;
}

export interface Percept {
  agent: Id;
  id: Id;
  class: string | null;
  status: Status;
  values: Values;
}

export interface Heard {
  agent: Id;
  id: number;
  sender: Id;
  performative: string;
  content: unknown;
  protocol: string;
  conversation: string;
  channel: string;
  language: string;
  ontology: string | null;
  reply_with: string | null;
  in_reply_to: string | null;
  overheard: boolean;
  wants_answer: boolean;
}

export interface News extends Batch {
  type: "news";
  lockstep: boolean;
  turn: Id | null;
  left: Id[];
  joined: Joined[];
  beliefs: Percept[];
  endings: Ended[];
  messages: Heard[];
}

export type Frame =
  | Welcome
  | Stepped
  | News
  | { type: "part"; data: string | Uint8Array; last: boolean }
  | { type: "ping" }
  | { type: "bye" }
  | { type: "error"; code: string; reason: string };
