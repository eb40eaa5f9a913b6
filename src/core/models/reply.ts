import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { parseJson } from "../system/json";

/** How models mark their thinking: `<think>`, `[THINK]`, `◁think▷`, `<|channel|>analysis` and the like. */
const THINKING_STARTS =
  /[<[◁](\w+:|\|(begin_of|start)_)?(think(ing)?|thought|reasoning)(\|| \w+=[^>]*)?[>\]▷]|<\|channel\|?>(analysis|thought)/i;
const THINKING_ENDS =
  /[<[◁](\/(\w+:)?|\|end_(of_)?)(think(ing)?|thought|reasoning)\|?[>\]▷]|<\|channel\|>final|<channel\|>/gi;
/** A text that ends like this had more to say. */
const OPEN_END = /([,:]|```\w+)\s*$/;
/** A key in JSON, or in something like it: `, "rule":` or `{ rule:`. */
const LOOSE_KEY = /(?:\{\s*["']?|,\s*["'])(\w+)["']?\s*:/g;

/**
 * Finds the JSON in a reply. Models put it in a fence, after their thinking, or between sentences.
 * Nothing is mended: a reply that is cut short, or that gives two different answers, has no answer.
 */
export function readReply<Shape extends z.ZodMiniType>(text: string, shape: Shape): z.output<Shape> | undefined {
  const said = withoutThinking(text);
  const objects = objectsIn(said);
  const json = objects.find((object) => parseJson(object, shape) !== undefined);
  if (json === undefined || repeatsKey(json)) {
    return undefined;
  }

  const answer = parseJson(json, shape);
  const rest = objects
    .filter((object) => isDeepStrictEqual(parseJson(object, shape), answer))
    .reduce((others, copy) => others.replace(copy, "{}"), said);
  // Other objects may be code that it quotes. One with a key of the answer is another attempt, or a part that fell out.
  const keys = keysIn(JSON.stringify(answer));
  const hasOtherAttempt = [...rest.matchAll(LOOSE_KEY)].some(([, key = ""]) => keys.includes(key));
  const isCut = OPEN_END.test(rest) || THINKING_STARTS.test(rest) || endsInsideObject(rest);
  return hasOtherAttempt || isCut ? undefined : answer;
}

function endsInsideObject(text: string): boolean {
  // Only an object that never closes takes in the added space.
  return objectsIn(`${text} `).some((object) => object.endsWith(" "));
}

/** Parsing keeps only a key's last value, so `"findings":[…],"findings":[]` would read as a pass. */
function repeatsKey(json: string): boolean {
  return keysIn(json).length !== keysIn(JSON.stringify(JSON.parse(json))).length;
}

/** At every depth. */
function keysIn(json: string): string[] {
  return [...json.matchAll(/"((?:[^"\\]|\\[^])*)"(\s*:)?/g)].flatMap(([, key = "", colon]) => (colon ? key : []));
}

/** The opening mark may be missing, because some chat templates put it in the prompt. */
function withoutThinking(text: string): string {
  // A mark inside the JSON is only text.
  const prose = objectsIn(text)
    .filter((object) => parseJson(object, z.unknown()) !== undefined)
    .reduce((rest, object) => rest.replace(object, " ".repeat(object.length)), text);
  return text.slice([...prose.matchAll(THINKING_ENDS)].at(-1)?.index);
}

/** The outermost parts of the text that start like a JSON object. One that never closes runs to the end. */
function objectsIn(text: string): string[] {
  const objects: string[] = [];
  const opening = /\{\s*("|$)/g;
  for (let match; (match = opening.exec(text));) {
    opening.lastIndex = endOfObject(text, match.index);
    objects.push(text.slice(match.index, opening.lastIndex));
  }
  return objects;
}

function endOfObject(text: string, start: number): number {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(/"(?:[^"\\]|\\[^])*"?|[{}]/g)) {
    depth += Number(token === "{") - Number(token === "}");
    if (depth === 0) {
      return start + index + 1;
    }
  }
  return text.length;
}
