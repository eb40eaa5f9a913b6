import { findCheckbox } from "../markdown/checkbox";
import { withAsciiSyntax } from "../markdown/ascii-syntax";
import { emptyLocations, recorderFor } from "../parse/locations";
import { parseRuleText } from "../parse/rule-text";
import { parseTags } from "../tags";
import { TAG_NAMES, TAGS, type TagName } from "../parse/tag-names";

/** The tags that could be typed at an offset of a line, and the offsets of the word that they would replace. */
export function tagsAt(line: string, offset: number): { names: TagName[]; start: number; end: number } {
  const ascii = withAsciiSyntax(line);
  const start = offset - (/[!@][a-z]*$/i.exec(ascii.slice(0, offset))?.[0].length ?? 0);
  const end = start === offset ? offset : offset + (/^[a-z]*/i.exec(ascii.slice(offset))?.[0].length ?? 0);
  const checkbox = findCheckbox(line);
  if (!checkbox || start <= checkbox.end || !/\s/.test(ascii.charAt(start - 1))) {
    return { names: [], start, end };
  }

  const locations = emptyLocations();
  const textStart = parseTags(line.slice(0, start), checkbox.end, recorderFor(locations, 1), {});
  const isAmongTags = textStart === start && locations.problems.length === 0;
  parseRuleText([`- [ ] ${line.slice(end)}`], { start: 0, end: 1 }, locations);
  const taken = new Set(locations.tags.map(({ name }) => TAGS[name].sets));
  // A pattern rule asks no model, so it can neither hunt nor read the intent.
  if (taken.has("forbid")) {
    taken.add("hunt").add("intent");
  } else if (taken.has("hunt") || taken.has("intent")) {
    taken.add("forbid");
  }
  return { names: isAmongTags ? TAG_NAMES.filter((name) => !taken.has(TAGS[name].sets)) : [], start, end };
}
