// The types that the scripts share. `npm run check` writes the API's own from docs/openapi.json.

type ApiReport = import("../target/api").Report;
type Briefing = import("../target/api").Briefing;
type Deed = import("../target/api").Event;
type Fault = import("../target/api").Fault;
type Feature = import("../target/api").TableFeature;
type Finding = import("../target/api").Finding;
type GroundData = import("../target/api").Ground;
type Light = import("../target/api").Light;
type Measurement = import("../target/api").Measurement;
type Receipt = import("../target/api").Receipt;
type Sighting = import("../target/api").Sighting;
type Situation = import("../target/api").Situation;
type Strength = import("../target/api").Strength;
type TableData = import("../target/api").Table;
type ToPlay = import("../target/api").ToPlay;
/** An order's verb, its phase, and an example of the rest. */
type Verb = TableData["verbs"][number];

type Point = [number, number];
type Box = { left: number; top: number; right: number; bottom: number };

type HeldFile = { name: string; bytes: ArrayBuffer };

/** A unit, a sighting or a unit on a table, as the map draws it. */
type Piece = {
  id: string;
  name?: string | null;
  side: string;
  arm: string;
  class?: string | null;
  formation?: string | null;
  strength: number;
  /** An enemy in the narrow view. It has no name or state, and its id is only how orders point to it. */
  first_digit_only?: boolean;
  at: Point;
  /** A hex's corner, or on a table degrees clockwise from the top. */
  facing?: string | number;
  /** On a table: each stand's corners, the front two first. */
  stands?: Point[][];
  attached_to?: string | null;
  /** The two ends of the field defences that it has dug. */
  defences?: Point[] | null;
  state?: string | null;
  command?: string | null;
  parent?: string | null;
  fatigue?: number;
  fixed?: boolean;
  supplies?: boolean;
  release?: string | null;
  in_view?: boolean;
  seen_turn?: number;
  /** How far from its place it is drawn, while it glides there. */
  shift?: Point;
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

/** What a report has for the map, and the briefing if the position is the one that the reader must move from. */
type Told = Pick<ApiReport, "events" | "findings"> &
  Partial<Pick<ApiReport, "side" | "light" | "briefing">> & { isUnsent?: boolean };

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
