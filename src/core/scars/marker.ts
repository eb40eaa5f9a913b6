// Agent hooks load this after every edit, so it imports nothing heavy.
export const SCAR_KINDS = ["ask", "reject", "free"] as const;

export type ScarKind = (typeof SCAR_KINDS)[number];

/** What a scar says. */
export interface ScarWords {
  kind: ScarKind;
  text: string;
}

/** Agents read these, so they are never translated. */
export const DEFAULT_TEXT = { ask: "explain this change", reject: "revert this change", free: "" };

export const MAX_TEXT_LENGTH = 2000;

const MARKER = "@kizu[";
/** The marker in UTF-16. Its last byte is left off, so that it matches both byte orders. */
const WIDE_MARKER = Buffer.from(MARKER, "utf16le").subarray(0, -1);

/** For git grep: a character may stand between the letters, as one does in UTF-16. */
export const MARKER_PATTERN = "@[^k]?k[^i]?i[^z]?z[^u]?u[^[]?\\[";

/** False proves that the content has no scar in it. True may be a mere mention. */
export function hasMarker(content: Buffer | string): boolean {
  return content.includes(MARKER) || (typeof content !== "string" && content.includes(WIDE_MARKER));
}

export function markersIn(text: string): { kind: ScarKind; start: number; end: number }[] {
  return [...text.matchAll(new RegExp(`@kizu\\[(${SCAR_KINDS.join("|")})\\][:：]`, "g"))].map((match) => ({
    kind: match[1] as ScarKind,
    start: match.index,
    end: match.index + match[0].length,
  }));
}

const LINE_COMMENT = /^\s*(?:\/\/|[#;%]|--)+ ?@kizu\[.*$/;
/** It matches up to the first closer, which code may follow. */
const BLOCK_COMMENT = /^\s*(?:\{?\/\*|<!--|<#|\{-|\(\*) ?@kizu\[.*?(?:\*\/\}?|-->|#>|-\}|\*\))/;

/** Whether a line has a scar's comment and nothing else. It is a quick guess, for where `findScars` costs too much. */
export function isScarLine(line: string): boolean {
  return LINE_COMMENT.test(line) || BLOCK_COMMENT.exec(line)?.[0] === line.trimEnd();
}

export function formatScar({ kind, text }: ScarWords): string {
  return `${MARKER}${kind}]: ${text}`;
}
