import type { Problem, ProblemCode, SourceRange } from "./problem";
import type { TagName } from "./tag-names";

/** The problems, tags and globs of a rules file with their positions, for diagnostics and hovers. */
export interface Locations {
  problems: Problem[];
  tags: (SourceRange & { name: TagName })[];
  /** Also the words in a heading's bracket that turn out to be part of its title. */
  globs: (SourceRange & { glob: string })[];
}

/** Records what is found on one line. `start` and `end` are offsets in it. */
export interface LineRecorder {
  problem(code: ProblemCode, start: number, end: number, message: string): void;
  tag(name: TagName, start: number, end: number): void;
  glob(glob: string, start: number, end: number): void;
}

export function emptyLocations(): Locations {
  return { problems: [], tags: [], globs: [] };
}

export function recorderFor(locations: Locations, line: number): LineRecorder {
  const range = (start: number, end: number) => ({ line, column: start + 1, endColumn: end + 1 });
  return {
    problem: (code, start, end, message) => locations.problems.push({ code, ...range(start, end), message }),
    tag: (name, start, end) => locations.tags.push({ name, ...range(start, end) }),
    glob: (glob, start, end) => locations.globs.push({ glob, ...range(start, end) }),
  };
}
