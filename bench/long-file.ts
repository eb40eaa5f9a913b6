/** Five lines each. */
const BLOCKS: Record<string, (n: number) => string> = {
  ts: (n) =>
    `export function f${n}(a: number, b: string[]) {\n  const c = b.map((it) => it.length + a);\n  return \`\${c[0]} of ${n}\`;\n}\n\n`,
  py: (n) => `def f${n}(a, b):\n    c = [len(it) + a for it in b]\n    return f"{c[0]} of ${n}"\n\n\n`,
  cpp: (n) => `int f${n}(int a, const std::vector<int>& b) {\n  auto c = b.size() + a;\n  return c * ${n};\n}\n\n`,
  md: (n) => `## Part ${n}\n\n- A *first* point\n- A [second](#part-${n})\n\n`,
  yml: (n) => `job${n}:\n  needs: [a, b]\n  run: |\n    echo ${n}\n\n`,
  html: (n) => `<section id="s${n}">\n  <h2>Part ${n}</h2>\n  <p>Some <b>words</b></p>\n</section>\n\n`,
  sql: (n) => `SELECT a, 'b'\nFROM t${n}\nWHERE c = ${n}\nORDER BY a;\n\n`,
  json: (n) => `{\n  "id": ${n},\n  "on": true,\n  "tags": ["a"]\n}\n`,
};

export const EXTENSIONS = Object.keys(BLOCKS);

/** 5,000 lines in the language that a file name's extension stands for. */
export function longFile(extension: string): string {
  return Array.from({ length: 1000 }, (_, n) => BLOCKS[extension](n)).join("");
}
