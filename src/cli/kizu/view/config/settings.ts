import { getStaticTOMLValue, ParseError, parseTOML, type AST } from "toml-eslint-parser";

/** A value with its whole name, such as ["keys", "ask"], however the file spells its tables. */
export interface Setting {
  name: string[];
  value: unknown;
  line: number;
}

export interface Mistake {
  line: number;
  message: string;
}

/** This parser keeps each value's line, which those that return plain objects drop. */
export function readSettings(text: string): Setting[] | Mistake {
  try {
    return parseTOML(text).body[0].body.flatMap((node) =>
      node.type === "TOMLTable"
        ? node.body.flatMap((pair) => settingsIn(pair, node.resolvedKey.map(String)))
        : settingsIn(node, []),
    );
  } catch (error) {
    if (!(error instanceof ParseError)) {
      throw error;
    }
    const hint = /\u3000/.test(text.split("\n")[error.lineNumber - 1] ?? "") ? " The line has a full-width space." : "";
    return { line: error.lineNumber, message: `This is not valid TOML: ${error.message}.${hint}` };
  }
}

function settingsIn({ key, value, loc }: AST.TOMLKeyValue, table: string[]): Setting[] {
  const name = [...table, ...getStaticTOMLValue(key)];
  return value.type === "TOMLInlineTable"
    ? value.body.flatMap((pair) => settingsIn(pair, name))
    : [{ name, value: getStaticTOMLValue(value), line: loc.start.line }];
}
