import type { ColorName } from "../config/palette";

/** Each kind of token by its letter in a mask, with the scopes of highlight.js that it stands for. */
export const TOKENS: Record<string, { color?: ColorName; scopes: string[] }> = {
  k: { color: "keyword", scopes: ["keyword", "name", "selector-tag", "doctag", "bullet", "language_", "meta"] },
  s: { color: "string", scopes: ["string", "regexp", "link", "code"] },
  n: { color: "number", scopes: ["number", "literal", "symbol", "constant_"] },
  c: { color: "comment", scopes: ["comment", "quote"] },
  f: { color: "function", scopes: ["title", "section", "selector-id", "selector-class"] },
  t: { color: "type", scopes: ["type", "built_in", "class_", "strong"] },
  p: { color: "property", scopes: ["attr", "attribute", "variable", "template-variable", "selector-pseudo"] },
  " ": { scopes: ["subst"] },
};
