// Reads what a server said in place of a reply. Each service has its own layout for that.
import * as z from "zod/mini";
import { messageOf } from "../system/error";
import { parseJson } from "../system/json";
import { oneLine } from "../text/printable";

/** These fields quote our own request, so their words say nothing about the failure. */
const ECHOES = new Set(["input", "flagged_input", "failed_generation"]);
/** As in "try again in 1m2.5s", "retry after 20 seconds" and `"retryDelay":"34s"`. */
const WAIT = /(?:(?:try again|retry|resets?) (?:in|after)|wait(?: for)?|retryDelay\W+)\s*((?:[\d.]+\s*[a-z]+\s*)+)/i;
const SECONDS_IN = { ms: 0.001, milli: 0.001, s: 1, m: 60, h: 3600, d: 86_400 };

/** An answer that is no stream of events. The SDKs would drop a body that is not laid out as they expect. */
export class ResponseError extends Error {
  constructor(
    readonly status: number,
    readonly headers: Headers,
    readonly body: string,
  ) {
    super("refused");
  }
}

/** What the SDKs', the Claude CLI's and our own errors have in common. */
interface RequestError {
  status?: number;
  code?: unknown;
  headers?: Headers;
  /** The error that arrived inside a stream. */
  error?: unknown;
}

export interface Refusal {
  /** The HTTP status, or 0 when there is none. */
  status: number;
  /** The server's own words. */
  said: string;
  /** Its words and all its codes, to tell the kind of failure by. */
  clues: string;
  isWebPage: boolean;
  waitSeconds: number | undefined;
}

export function refusalIn(error: unknown): Refusal {
  const cause = rootCause(error) as RequestError;
  const isWebPage = cause instanceof ResponseError && /^\s*</.test(cause.body);
  const body = cause instanceof ResponseError ? readBody(cause.body, isWebPage) : (cause.error ?? messageOf(cause));
  const fields = JSON.stringify(body, (key, value: unknown) => (ECHOES.has(key) ? undefined : value));
  const clues = `${String(cause.code)} ${fields}`;

  // OpenRouter answers 200 at once, and gives the real status in the error.
  const statusInBody = /"code":"?([45]\d\d)\b/.exec(fields)?.[1];
  const status = (cause.status ?? 0) < 300 && statusInBody ? Number(statusInBody) : (cause.status ?? 0);
  const words = wordsIn(body).join(": ") || (typeof body === "string" ? "" : fields);
  return {
    status,
    said: oneLine(cause instanceof ResponseError ? `${status} ${words}` : words),
    clues,
    isWebPage,
    waitSeconds: waitInHeaders(cause.headers) ?? waitIn(clues),
  };
}

/** "fetch failed" says nothing; the error beneath it does. */
export function rootCause(error: unknown): unknown {
  const cause = error instanceof AggregateError ? (error.errors[0] as unknown) : (error as Error).cause;
  return cause instanceof Error ? rootCause(cause) : error;
}

function readBody(text: string, isWebPage: boolean): unknown {
  return isWebPage ? (/<title[^>]*>([^<]*)/i.exec(text)?.[1] ?? "") : (parseJson(text, z.unknown()) ?? text);
}

/** A gateway may pass on another server's error as JSON inside a string. */
function wordsIn(value: unknown): string[] {
  if (typeof value === "string") {
    const inner = parseJson(value, z.looseObject({}));
    return inner ? wordsIn(inner) : [value];
  }
  if (typeof value !== "object" || value === null) {
    return [];
  }
  const { error, message, detail, msg, metadata, raw } = value as Record<string, unknown>;
  return (Array.isArray(value) ? value : [error, message, detail, msg, metadata, raw]).flatMap(wordsIn);
}

/** Retry-After holds either seconds or a date. Azure sends milliseconds in a header of its own. */
function waitInHeaders(headers: Headers | undefined): number | undefined {
  const retryAfter = headers?.get("retry-after") ?? "";
  const seconds = [
    parseFloat(headers?.get("retry-after-ms") ?? "") / 1000,
    /^[\d.]+$/.test(retryAfter) ? Number(retryAfter) : (Date.parse(retryAfter) - Date.now()) / 1000,
  ].find((it) => !Number.isNaN(it));
  return seconds && Math.max(seconds, 0);
}

function waitIn(text: string): number | undefined {
  const parts = [...(WAIT.exec(text)?.[1] ?? "").toLowerCase().matchAll(/(\d+(?:\.\d+)?)\s*(ms|milli|[smhd])/g)];
  const seconds = parts.map(([, count, unit]) => Number(count) * SECONDS_IN[unit as keyof typeof SECONDS_IN]);
  return seconds.length > 0 ? seconds.reduce((sum, part) => sum + part) : undefined;
}
