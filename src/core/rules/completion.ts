import { findCheckbox } from "./checkbox";
import { fold } from "./fold";
import { emptyNotes, notesOnLine } from "./notes";
import { parseRuleText } from "./rule-text";
import { parseTags } from "./tags";
import { TAG_NAMES, TAGS, type TagName } from "./vocabulary";

/** The tags that could be typed at an offset of a line, and the offsets of the word that they would replace. */
export function tagsAt(line: string, offset: number): { names: TagName[]; start: number; end: number } {
  const folded = fold(line);
  const start = offset - (/[!@][a-z]*$/i.exec(folded.slice(0, offset))?.[0].length ?? 0);
  const end = start === offset ? offset : offset + (/^[a-z]*/i.exec(folded.slice(offset))?.[0].length ?? 0);
  const checkbox = findCheckbox(line);
  if (!checkbox || start <= checkbox.end || !/\s/.test(folded.charAt(start - 1))) {
    return { names: [], start, end };
  }

  const notes = emptyNotes();
  const textStart = parseTags(line.slice(0, start), checkbox.end, notesOnLine(notes, 1), {});
  const isAmongTags = textStart === start && notes.problems.length === 0;
  parseRuleText([`- [ ] ${line.slice(end)}`], { start: 0, end: 1 }, notes);
  const taken = new Set(notes.tags.map(({ name }) => TAGS[name].sets));
  return { names: isAmongTags ? TAG_NAMES.filter((name) => !taken.has(TAGS[name].sets)) : [], start, end };
}
