// Puts our hooks into the text of an agent's settings, and takes them out again.
import { t } from "@vscode/l10n";
import { findNodeAtLocation, type Node } from "jsonc-parser/lib/esm/main.js";
import { KanzakiError } from "../../system/error";
import { isOurCommand } from "./hook-entries";
import { append, interiorOf, parseJsonTree, remove, withInterior } from "../../system/json-edit";

/** The nodes that the file already had, by path such as "/hooks/Stop", with the white space inside empty ones. */
export type OriginalNodes = Record<string, string>;

export interface SettingsFile {
  path: string;
  text: string;
}

/** Refuses a file that an edit could damage. */
function treeOf({ path, text }: SettingsFile): Node {
  const { tree, errors } = parseJsonTree(text);
  const hooks = tree && findNodeAtLocation(tree, ["hooks"]);
  const wrongType = tree?.type !== "object" ? tree : hooks?.type === "object" ? undefined : hooks;
  const offset = errors[0]?.offset ?? wrongType?.offset;
  if (!tree || offset !== undefined) {
    throw malformed({ path, text }, offset);
  }
  return tree;
}

function malformed({ path, text }: SettingsFile, offset = 0): KanzakiError {
  const line = text.slice(0, offset).split("\n").length;
  return new KanzakiError(
    "bad-input",
    t`${path} is not valid settings JSON at line ${line}. Repair it, and try again.`,
  );
}

export function ourCommands(settings: SettingsFile): string[] {
  return ourHandlers(treeOf(settings)).map(commandOf);
}

export function withHooks({ path, text }: SettingsFile, header: object, entries: [string, object][]) {
  const found: OriginalNodes = {};
  const created = new Set<string>();
  const nodeAt = (keys: string[]) => findNodeAtLocation(treeOf({ path, text }), keys);

  function findOrCreate(keys: string[], initial: unknown): Node {
    const [node, name] = [nodeAt(keys), nameOf(keys)];
    if (!node) {
      text = append(text, findOrCreate(keys.slice(0, -1), {}), initial, keys.at(-1));
      created.add(name);
      return findOrCreate(keys, initial);
    }
    if (!created.has(name)) {
      found[name] ??= node.children?.length === 0 ? (/^\s*$/.exec(interiorOf(text, node))?.[0] ?? "") : "";
    }
    return node;
  }

  findOrCreate([], {});
  Object.entries(header).forEach(([key, value]) => findOrCreate([key], value));
  findOrCreate(["hooks"], {});
  for (const [event, entry] of entries) {
    const list = findOrCreate(["hooks", event], []);
    if (list.type !== "array") {
      throw malformed({ path, text }, list.offset);
    }
    text = append(text, list, entry);
  }
  return { text, found };
}

/** Nothing if the whole file was ours. */
export function withoutHooks({ path, text }: SettingsFile, header: object, found: OriginalNodes): string | undefined {
  const tree = () => treeOf({ path, text });
  const isBlank = (node: Node) => interiorOf(text, node).trim() === "";

  const events = new Set<string>();
  for (let handler; (handler = ourHandlers(tree())[0]);) {
    events.add(handler.event);
    text = remove(text, handler.group && handler.node.parent?.children?.length === 1 ? handler.group : handler.node);
  }

  for (const keys of [...[...events].map((event) => ["hooks", event]), ["hooks"]]) {
    const [node, interior] = [findNodeAtLocation(tree(), keys), found[nameOf(keys)]];
    if (node && isBlank(node)) {
      text = interior === undefined ? remove(text, node) : withInterior(text, node, interior);
    }
  }
  // Hooks that the user has added to a file of ours need the header too.
  const needsHeader = !("/hooks" in found) && findNodeAtLocation(tree(), ["hooks"]) !== undefined;
  for (const key of Object.keys(header).filter((key) => !needsHeader && !(nameOf([key]) in found))) {
    const node = findNodeAtLocation(tree(), [key]);
    text = node ? remove(text, node) : text;
  }

  const restored = isBlank(tree()) ? withInterior(text, tree(), found[""] ?? "") : text;
  return restored.trim() === "{}" && !("" in found) ? undefined : restored;
}

function nameOf(keys: string[]): string {
  return keys.map((key) => `/${key}`).join("");
}

/** An event lists handlers, or groups of them. */
function ourHandlers(tree: Node): { event: string; node: Node; group?: Node }[] {
  const handlers = (findNodeAtLocation(tree, ["hooks"])?.children ?? []).flatMap(({ children: [key, list] = [] }) => {
    const event = String(key?.value);
    return (list?.type === "array" ? (list.children ?? []) : []).flatMap((item) => {
      const members = findNodeAtLocation(item, ["hooks"])?.children;
      return members?.map((node) => ({ event, node, group: item })) ?? [{ event, node: item }];
    });
  });
  return handlers.filter((handler) => isOurCommand(commandOf(handler)));
}

function commandOf({ node }: { node: Node }): string {
  return String(findNodeAtLocation(node, ["command"])?.value);
}
