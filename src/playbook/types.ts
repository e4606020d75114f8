/** Offsets into the text that was parsed, in UTF-16 units. */
export interface Span {
  start: number;
  end: number;
}

export interface Counts {
  helpful: number;
  harmful: number;
}

export interface Bullet extends Counts {
  id: string;
  section: string;
  content: string;
}

/** A bullet and its place in a file. The span runs from its first line's start to its last line's end. */
export interface PlacedBullet extends Bullet, Span {
  line: number;
  /** Where the `[` of the id stands. */
  idStart: number;
  /** Where the text begins, after the id and any counters. */
  contentStart: number;
}

/** From a heading's start to the end of the last non-blank line under it. */
export interface Section extends Span {
  title: string;
  line: number;
}

/** The span lies between the markers. Only `marked` regions have an end marker and an id counter. */
export interface Region extends Span {
  kind: "marked" | "flashrsi" | "bare";
  line: number;
}

export interface Problem {
  kind: "duplicate-id" | "broken-marker" | "malformed-bullet";
  line: number;
  message: string;
}

/** Lines count from 0. */
export interface Playbook {
  text: string;
  region?: Region;
  sections: Section[];
  bullets: PlacedBullet[];
  problems: Problem[];
  /** The `ace:next` line. */
  counter?: Span & { value: number };
  /** The lowest id number above all that the file has used. */
  nextNumber: number;
  /** The line that would close a code fence left open at the end of the file. */
  missingFenceEnd?: string;
}

export interface TextEdit extends Span {
  text: string;
}
