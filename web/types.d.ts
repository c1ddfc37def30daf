// The parts of the API's replies that the scripts use. docs/openapi.json has them whole.

type Point = [number, number];
type Box = { left: number; top: number; right: number; bottom: number };

type HeldFile = { name: string; bytes: ArrayBuffer };
type Fault = { file: string; place: string; cause: string };
type Receipt = { game: string; seq: number; time: string; dispatch_sha256: string };
type ToPlay = { turn: number; side: string; phases: string[]; time?: string; light?: string; last_turn?: number };
type Strength = {
  side: string;
  command: string | null;
  men: number;
  guns: number;
  men_lost: number;
  guns_lost: number;
  to_come?: { units: number; time: string; at: Point };
};

type Piece = {
  id: string;
  name?: string;
  side: string;
  arm: string;
  class?: string;
  formation?: string;
  strength: number;
  /** An enemy in the narrow view. It has no name or state, and its id is only how orders point to it. */
  first_digit_only?: boolean;
  at: Point;
  /** A hex's corner, or on a table degrees clockwise from the top. */
  facing: string | number;
  /** On a table: each stand's corners, the front two first. */
  stands?: Point[][];
  attached_to?: string;
  /** The two ends of the field defences that it has dug. */
  defences?: Point[];
  state?: string;
  command?: string | null;
  parent?: string;
  fatigue?: number;
  fixed?: boolean;
  supplies?: boolean;
  release?: string;
  in_view?: boolean;
  seen_turn?: number;
  /** How far from its place it is drawn, while it glides there. */
  shift?: Point;
};

type Situation = {
  to_play?: ToPlay;
  strengths: Strength[];
  stands?: Piece[];
  units: Piece[];
  enemy: Piece[];
  sure_sight?: number;
  prisoners: Piece[];
  due: { group: string; entries: Point[]; units: string[] }[];
  objectives: { at: Point; points: number; held_by?: string | null }[];
  places: { at: Point; name: string }[];
  assumed: string[];
};

type Briefing = { may_be_night: boolean; night_zone?: Point[] | null; night_margin?: Point[] };

type GroundData = {
  width: number;
  height: number;
  terrains: string[];
  terrain: number[];
  elevation: number[];
  edges: Record<string, [number, number, number][]>;
};

type Feature = { name: string | null; kind: string; is_line: boolean; points: Point[] };
type Verb = [verb: string, phase: string, example: string];
type TableData = {
  size: Point;
  lengths: string;
  features: Feature[];
  verbs: Verb[];
  options: [verb: string, word: string, meaning: string][];
  choices: Record<string, string[]>;
};
/** The part of JSON Schema that the table's schemas use. */
type Schema = {
  $ref?: string;
  $defs?: Record<string, Schema>;
  type?: string | string[];
  description?: string;
  enum?: string[];
  oneOf?: Schema[];
  properties?: Record<string, Schema>;
  propertyNames?: Schema;
  items?: Schema;
  minItems?: number;
  maxItems?: number;
};
/** One box of a form, or one column of a sheet. `path` leads to its value. */
type Field = {
  path: string[];
  label: string;
  hint?: string;
  kind: "text" | "whole" | "number" | "flag" | "choice" | "list" | "pairs";
  choices?: string[];
};
/** An object of a scenario's file that is being filled in, so any part may be missing. */
type Unfinished = Record<string, any>;
type Army = { units: Unfinished[]; list?: Unfinished; is_done?: boolean };

type Measurement = { outline: Point[]; line: Point[]; measured: number | null; limit: number | null };

type Deed = {
  do: string;
  side: string;
  hexes?: Point[];
  target?: Point;
  way?: Point[];
  harm?: object;
};

type Finding = {
  earlier?: { turn: number; side: string; part: number };
  rule: string;
  level: string;
  units: string[];
  hexes?: Point[];
  on_table?: Measurement;
  target?: Point;
  related?: { at: Point }[];
  measured?: number;
  limit?: number;
  legal_place?: Point;
};

/** What a report has for the map, and the briefing if the position is the one that the reader must move from. */
type Told = { side?: string; light?: string; events: Deed[]; findings: Finding[]; briefing?: Briefing };

/** What is drawn on the ground. */
type Marks = {
  pieces: Piece[];
  /** The same, in the same order, each with its shift in this frame. */
  gliding: Piece[];
  /** The side that is drawn in blue. */
  blue: string;
  situation?: Situation;
  /** What the map's own buttons hide. */
  covered: Box[];
  deeds: Deed[];
  chosen: Point[];
  findings: Finding[];
  /** The one finding that the reader has asked to see. */
  evidence?: { finding: Finding };
};

/** What the board draws on, and how places lie on it. */
type Surface = {
  bounds: Box;
  centre(place: Point): Point;
  placeAt(point: Point): Point | undefined;
  step(place: Point, across: number, down: number): Point;
  outline(pen: CanvasRenderingContext2D, place: Point): void;
  describe(place: Point): string;
  holds(piece: Piece, place: Point): boolean;
  drawGround(pen: CanvasRenderingContext2D, seen: Box, scale: number): void;
  drawBattle(pen: CanvasRenderingContext2D, marks: Marks, seen: Box, scale: number): void;
};

/** What a unit's commands may do to the orders being composed. */
type OrderPad = {
  phases: string[];
  start: Situation;
  pieces(): Piece[];
  /** `continues` may give a line to replace the last with instead. */
  write(line: string, continues?: (last: string) => string | false): void;
  /** The next place picked on the map goes to `answer`. */
  ask(question: string, answer: ((place: Point) => void) | undefined): void;
  select(place: Point): void;
  isOccupied(place: Point): boolean;
};

// The parts of the File System Access API that TypeScript does not know.
interface Window {
  showDirectoryPicker(options: { id: string; mode: "read" | "readwrite" }): Promise<FileSystemDirectoryHandle>;
}
interface FileSystemHandle {
  queryPermission(options: { mode: "readwrite" }): Promise<PermissionState>;
  requestPermission(options: { mode: "readwrite" }): Promise<PermissionState>;
}
