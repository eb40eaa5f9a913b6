/** Replaces the lines from `line` up to, but without, `endLine`. Both count from 1. */
export interface Repair {
  title: string;
  line: number;
  endLine: number;
  lines: string[];
}
