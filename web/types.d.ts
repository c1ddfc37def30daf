// The parts of the API's replies that the scripts use. docs/openapi.json has them whole.

type Point = [number, number];
type Box = { left: number; top: number; right: number; bottom: number };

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
  state?: string;
  parent?: string;
  fatigue?: number;
  fixed?: boolean;
  in_view?: boolean;
  seen_turn?: number;
};

type Situation = {
  to_play?: { turn: number; side: string; phases: string[]; light?: string };
  stands?: Piece[];
  units: Piece[];
  enemy: Piece[];
  sure_sight?: number;
  prisoners: Piece[];
  due: { group: string; entries: Point[]; units: string[] }[];
  objectives: { at: Point; points: number }[];
  places: { at: Point; name: string }[];
  assumed: string[];
  night_lines: Record<string, { own: Point[]; enemy: Point[] }>;
};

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
type TableData = { size: Point; lengths: string; features: Feature[]; verbs: Verb[] };
type Measurement = { outline: Point[]; line: Point[]; measured: number | null; limit: number | null };

type Deed = { do: string; side: string; hexes?: Point[]; target?: Point; way?: Point[] };

type Finding = {
  rule: string;
  level: string;
  hexes?: Point[];
  on_table?: Measurement;
  target?: Point;
  related?: { at: Point }[];
  measured?: number;
  limit?: number;
};

/** What is drawn over the pieces. */
type Marks = {
  pieces: Piece[];
  deeds: Deed[];
  chosen: Point[];
  findings: Finding[];
  /** The one finding that the reader has asked to see. */
  evidence?: { finding: Finding; lines?: Situation["night_lines"][string] };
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
  drawPieces(pen: CanvasRenderingContext2D, pieces: Piece[], blue: string, scale: number): void;
  drawMarks(pen: CanvasRenderingContext2D, marks: Marks, seen: Box, scale: number): void;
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
