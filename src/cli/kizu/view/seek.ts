import { nothingUnread, openOperation, type ChangedFile } from "../../../core/watch";
import { keyOf, keyOfEntry } from "./cursor";
import { placeFindings } from "./review/place";
import { allRows, foldedRows, type Row } from "./rows";
import type { View } from "./view";

/** The rows of a file to stop at, in order. An undefined one stands for the file as a whole. */
type Stops = (file: ChangedFile) => (Row | undefined)[] | Promise<(Row | undefined)[]>;

/** As in vim and less, a capital letter makes the case count. */
export function patternOf(text: string): RegExp {
  return new RegExp(text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"), text === text.toLowerCase() ? "giu" : "gu");
}

export async function seekMatch(view: View, direction: 1 | -1): Promise<void> {
  const { search, cursor, live } = view;
  const matches = (text: string) => search !== undefined && text.search(search) !== -1;
  const rowsOf = (file: ChangedFile) =>
    file === live.shown?.position.file
      ? view.cursorRows(live.shown).rows
      : (cursor.isWholeFile ? allRows : foldedRows)(file);
  const isFound = await seek(view, direction, (file) => {
    // Rows take much memory and stay cached, so build them only for a file that matches.
    const rows = matches(file.after) || matches(file.before) ? rowsOf(file).filter(({ text }) => matches(text)) : [];
    return rows.length === 0 && matches(file.path) ? [undefined] : rows;
  });
  if (!isFound) {
    view.say(search ? "Nothing in the diffs matches." : `Search with ${view.keyLabel("search")} first.`);
  }
}

export async function seekFinding(view: View, direction: 1 | -1): Promise<void> {
  const { live, reviewer } = view;
  if (live.isStream && reviewer.last?.result) {
    await live.toggleStream();
  }
  const stops: Stops = async (file) => (await placeFindings(reviewer.last?.result, file)).map(({ row }) => row);
  if (!(await seek(view, direction, stops))) {
    view.say(reviewer.last?.result ? "No finding is in a diff." : `Review with ${view.keyLabel("review")} first.`);
  }
}

/** A finding whose line was edited awaits the next review, so it is no stop. */
export async function seekUnread(view: View): Promise<void> {
  const findingLines = async (file: ChangedFile) =>
    (await placeFindings(view.reviewer.last?.result, file)).flatMap(({ row, edited }) =>
      edited ? [] : Math.max(1, Math.min(row?.line ?? 1, file.lineCount)),
    );
  if (!(await view.live.seekUnread(findingLines))) {
    view.say(nothingUnread());
  }
}

/** Goes to the next stop after the cursor, through all the diffs, and wraps around. */
async function seek(view: View, direction: 1 | -1, stopsIn: Stops): Promise<boolean> {
  const { live, entries, cursor } = view;
  const { shown } = live;
  if (!shown) {
    return false;
  }
  const { rows, index } = view.cursorRows(shown);
  const start = Math.max(
    0,
    entries.findIndex((entry) => keyOfEntry(entry) === keyOf(shown)),
  );

  for (let distance = 0; distance <= entries.length; distance++) {
    const entry = entries.at((start + distance * direction) % entries.length);
    const isShown = entry && keyOfEntry(entry) === keyOf(shown);
    const file = isShown
      ? shown.position.file
      : entry && "id" in entry
        ? await openOperation(live.watch.repository, entry.id)
        : entry;
    const ahead = (await (file ? stopsIn(file) : [])).filter(
      (row) => distance > 0 || (row && Math.sign(compare(row, rows[index])) === direction),
    );
    if (entry && ahead.length > 0) {
      await cursor.goTo(keyOfEntry(entry), ahead.sort(compare).at(direction === 1 ? 0 : -1));
      return true;
    }
  }
  return false;
}

/** Orders rows. The sum of the two line numbers grows with every row. */
function compare(one: Row | undefined, other: Row | undefined): number {
  return (one ? one.old + one.line : 0) - (other ? other.old + other.line : 0);
}
