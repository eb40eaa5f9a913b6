import type { Problem, ProblemCode, Span } from "./problem";
import type { TagName } from "./vocabulary";

/** Where things are written in a rules file, for those who point at them. */
export interface Notes {
  problems: Problem[];
  tags: (Span & { name: TagName })[];
  /** A heading's are here even when its bracket turns out to be part of its title. */
  globs: (Span & { glob: string })[];
}

/** Takes notes on one line, between two offsets. */
export interface LineNotes {
  problem(code: ProblemCode, start: number, end: number, message: string): void;
  tag(name: TagName, start: number, end: number): void;
  glob(glob: string, start: number, end: number): void;
}

export function emptyNotes(): Notes {
  return { problems: [], tags: [], globs: [] };
}

export function notesOnLine(notes: Notes, line: number): LineNotes {
  const span = (start: number, end: number) => ({ line, column: start + 1, endColumn: end + 1 });
  return {
    problem: (code, start, end, message) => notes.problems.push({ code, ...span(start, end), message }),
    tag: (name, start, end) => notes.tags.push({ name, ...span(start, end) }),
    glob: (glob, start, end) => notes.globs.push({ glob, ...span(start, end) }),
  };
}
