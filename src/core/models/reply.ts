import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { parseJson } from "../system/json";
import { applyEdit, type TextRange } from "../text/ranges";

/** How models mark their thinking: `<think>`, `[THINK]`, `◁think▷`, `<|channel|>analysis` and the like. */
const THINKING_STARTS =
  /[<[◁](\w+:|\|(begin_of|start)_)?(think(ing)?|thought|reasoning)(\|| \w+=[^>]{0,200})?[>\]▷]|<\|channel\|?>(analysis|thought)/i;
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
  const json = objectsIn(said).find((object) => parseJson(object.text, shape) !== undefined)?.text;
  if (json === undefined || repeatsKey(json)) {
    return undefined;
  }

  const answer = parseJson(json, shape);
  const rest = replaceObjects(said, (object) => (isDeepStrictEqual(parseJson(object, shape), answer) ? "{}" : object));
  // Other objects may be code that it quotes. One with a key of the answer is another attempt, or a part that fell out.
  const keys = keysIn(JSON.stringify(answer));
  const hasOtherAttempt = [...rest.matchAll(LOOSE_KEY)].some(([, key = ""]) => keys.includes(key));
  const isCut = OPEN_END.test(rest) || THINKING_STARTS.test(rest) || endsInsideObject(rest);
  return hasOtherAttempt || isCut ? undefined : answer;
}

function endsInsideObject(text: string): boolean {
  // Only an object that never closes takes in the added space.
  return objectsIn(`${text} `).some((object) => object.text.endsWith(" "));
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
  const prose = replaceObjects(text, (object) => (parseJson(object, z.unknown()) ? " ".repeat(object.length) : object));
  return text.slice([...prose.matchAll(THINKING_ENDS)].at(-1)?.index);
}

function replaceObjects(text: string, replace: (object: string) => string): string {
  return applyEdit(
    text,
    ...objectsIn(text)
      .map((object) => ({ ...object, text: replace(object.text) }))
      .reverse(),
  );
}

/** The outermost parts of the text that start like a JSON object. One that never closes runs to the end. */
function objectsIn(text: string): (TextRange & { text: string })[] {
  const objects = [];
  const opening = /\{\s*("|$)/g;
  for (let match; (match = opening.exec(text));) {
    const [start, end] = [match.index, endOfObject(text, match.index)];
    objects.push({ start, end, text: text.slice(start, end) });
    opening.lastIndex = end;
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
