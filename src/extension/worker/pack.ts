// Functions cannot pass between threads. A rule's are left behind, and made again from its globs and patterns.
import { globTest, type PathTest } from "../../core/rules/globs";
import { compilePattern, type Pattern } from "../../core/rules/pattern";
import type { Rule } from "../../core/rules/rule";

type Fields = Record<string, unknown>;

export function pack(value: unknown): unknown {
  return copy(value, (fields) => fields, new Map());
}

export function unpack(value: unknown): unknown {
  return copy(value, (fields) => ("covers" in fields ? withFunctions(fields as unknown as Rule) : fields), new Map());
}

/** An object that appears twice is copied once, since findings know their rule by identity. */
function copy(value: unknown, finish: (fields: Fields) => unknown, copies: Map<object, unknown>): unknown {
  if (typeof value !== "object" || value === null || value instanceof Map) {
    return typeof value === "function" ? undefined : value;
  }
  if (Array.isArray(value)) {
    return value.map((item) => copy(item, finish, copies));
  }
  if (!copies.has(value)) {
    const fields = Object.entries(value).map(([key, field]) => [key, copy(field, finish, copies)] as const);
    copies.set(value, finish(Object.fromEntries(fields)));
  }
  return copies.get(value);
}

function withFunctions(rule: Rule): Rule {
  let covers: PathTest | undefined;
  return {
    ...rule,
    covers: (path) => (covers ??= globTest(rule.globs, rule.folder))(path),
    forbid: rule.forbid && patternOf(rule.forbid.literal),
    when: rule.when && patternOf(rule.when.literal),
  };
}

function patternOf(literal: string): Pattern {
  const end = literal.lastIndexOf("/");
  let compiled: Pattern | undefined;
  return {
    literal,
    find: (text) => (compiled ??= compilePattern(literal.slice(1, end), literal.slice(end + 1))).find(text),
  };
}
