import { memoize } from "../../system/memoize";
import type { DiffLine } from "../../text/compare-lines";
import type { SelectedFile } from "../select/selected-file";
import { anchorsOf, isSameLine } from "./anchors";
import { placeOfLine, type Finding } from "./finding";

/** The line of an earlier finding, in a later version of its file. */
export function findPlace(
  file: SelectedFile,
  { place, anchors }: Pick<Finding, "place" | "anchors">,
): DiffLine | undefined {
  return (
    linesByPlace(file).get(place) ?? (anchors && file.lines[anchorsIn(file).findIndex((it) => isSameLine(anchors, it))])
  );
}

const linesByPlace = memoize(
  (file: SelectedFile) => new Map(file.lines.map((line) => [placeOfLine(file, line), line])),
);

const anchorsIn = memoize((file: SelectedFile) => file.lines.map((line) => anchorsOf(file, line)));
