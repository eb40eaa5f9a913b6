import { fold } from "./fold";
import { formOf } from "./line";
import { emptyNotes, notesOnLine } from "./notes";
import { parseTags } from "./tags";
import { TAG_NAMES, TAGS, type TagName } from "./vocabulary";

/** The tags that could be typed at an offset of a line, and the offsets of the word that they would replace. */
export function tagsAt(line: string, offset: number): { names: TagName[]; start: number; end: number } {
  const folded = fold(line);
  const start = offset - (/[!@][a-z]*$/i.exec(folded.slice(0, offset))?.[0].length ?? 0);
  const end = start === offset ? offset : offset + (/^[a-z]*/i.exec(folded.slice(offset))?.[0].length ?? 0);
  const form = formOf(line);
  if (form.kind !== "rule" || start <= form.end || !/\s/.test(folded.charAt(start - 1))) {
    return { names: [], start, end };
  }

  const notes = emptyNotes();
  const { text, sound } = parseTags(line.slice(0, start), form.end, notesOnLine(notes, 1));
  parseTags(line, end, notesOnLine(notes, 1));
  const taken = new Set(notes.tags.map(({ name }) => TAGS[name].sets));
  return { names: sound && text === "" ? TAG_NAMES.filter((name) => !taken.has(TAGS[name].sets)) : [], start, end };
}
