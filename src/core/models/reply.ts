import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { parseJson } from "../system/json";

/** How models mark their thinking: `<think>`, `[THINK]`, `◁think▷`, `<|channel|>analysis` and the like. */
const THINKING_STARTS = /[<[◁](\w+:)?(think(ing)?|thought|reasoning)[>\]▷]|<\|channel\|?>(analysis|thought)/i;
const THINKING_ENDS = /[<[◁]\/(\w+:)?(think(ing)?|thought|reasoning)[>\]▷]|<\|channel\|>final|<channel\|>/gi;

/**
 * Finds the JSON in a reply. Models put it in a fence, after their thinking, or between sentences.
 * Nothing is mended: a reply that is cut short, or that gives two different answers, has no answer.
 */
export function readReply<Shape extends z.ZodMiniType>(text: string, shape: Shape): z.output<Shape> | undefined {
  const said = withoutThinking(text);
  const objects = objectsIn(said);
  const json = objects.find((object) => parseJson(object, shape) !== undefined);
  if (json === undefined || THINKING_STARTS.test(said.slice(0, said.indexOf(json)))) {
    return undefined;
  }

  // Other objects may be code that it quotes. One that starts like the answer is another attempt at it.
  const answer = parseJson(json, shape);
  const keys = Object.keys(answer as object);
  const attempts = objects.filter((object) => {
    const firstKey = /^\{\s*"([^"]*)"/.exec(object)?.[1];
    return firstKey === undefined || keys.includes(firstKey);
  });
  return attempts.every((attempt) => isDeepStrictEqual(parseJson(attempt, shape), answer)) ? answer : undefined;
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
