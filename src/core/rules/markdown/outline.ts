import { readBlocks, type Block } from "./blocks";

export interface Section {
  /** The text above the first heading has none. */
  heading?: Block;
  blocks: Block[];
  entries: ListItem[];
  /** The lines that belong to no entry. */
  prose: string[];
}

/** A list item with all that is under it, apart from other entries. */
export interface ListItem {
  item: Block;
  /** The lines under the item's first paragraph, without comments. */
  body: string[];
  /** The index after its last line, or the first line of an entry that is nested in it. */
  end: number;
}

/** Splits Markdown at its headings. `isEntry` picks list items by their first line: any other is ordinary text. */
export function outline(lines: string[], isEntry: (line: string) => unknown): Section[] {
  let section: Section = { blocks: [], entries: [], prose: [] };
  const sections = [section];
  const owners = new Map<Block | undefined, ListItem | undefined>();

  for (const block of readBlocks(lines)) {
    const { kind, start, end } = block;
    const owner = owners.get(block.parent);
    if (kind === "heading") {
      section = { heading: block, blocks: [], entries: [], prose: [] };
      sections.push(section);
    } else if (kind === "item" && isEntry(lines[start] ?? "")) {
      const entry = { item: block, body: [], end };
      section.entries.push(entry);
      owners.set(block, entry);
    } else if (kind !== "comment" && kind !== "divider") {
      owners.set(block, owner);
      lines.slice(start, end).forEach((line) => (owner?.body ?? section.prose).push(line.trimEnd()));
      if (owner && kind !== "blank" && owner === section.entries.at(-1)) {
        owner.end = end;
      }
    }
    section.blocks.push(block);
  }
  return sections;
}
