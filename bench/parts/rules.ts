// What one key in a rules file costs the editor: parsing the file, and counting the files that its globs match.
import { loadavg } from "node:os";
import { parseRules } from "../../src/core/rules/parse/parse-rules";
import { findUnmatched } from "../../src/core/rules/editing/unmatched";

const RUNS = 15;

function rulesFile(count: number): string {
  const rule = (index: number) =>
    [
      `- [ ] !warn Rule ${index} asks for something of about this length\n  It has a line of detail.`,
      `- [ ] @forbid(/name${index}\\s*\\(/i) Rule ${index} is a pattern`,
      `- [ ] @file ルール ${index} は日本語で書かれている`,
      `- [ ] @state Rule ${index} has an example\n  \`\`\`js bad\n  call();\n  \`\`\``,
    ][index % 4];
  const heading = (index: number) => (index % 20 === 0 ? `## Group ${index} (pkg${index / 20}/**/*.ts, *.md)\n` : "");
  return Array.from({ length: count }, (_, index) => `${heading(index)}${rule(index)}\n`).join("");
}

function time(run: (round: number) => unknown, rounds = RUNS): number {
  const times = Array.from({ length: rounds }, (_, round) => {
    const started = performance.now();
    run(round);
    return performance.now() - started;
  });
  return Math.round(times.sort((a, b) => a - b)[rounds >> 1]! * 10) / 10;
}

const rows = [
  [100, 2_000],
  [1_000, 2_000],
  [10_000, 2_000],
  [1_000, 100_000],
].map(([rules = 0, files = 0]) => {
  const text = rulesFile(rules);
  const paths = Array.from(
    { length: files },
    (_, at) => `pkg${at % 60}/src/part${at % 97}/f${at}.${at % 9 ? "ts" : "md"}`,
  );
  const validate = (typed: string) => findUnmatched(parseRules(text + typed), "", paths);
  return {
    rules,
    files,
    "on opening, ms": time(() => validate(""), 1),
    "key in a rule, ms": time((round) => validate(`- [ ] ${round}`)),
    "key in a glob, ms": time((round) => validate(`## New (*.x${round})`)),
  };
});
console.table(rows);
console.log(`Load average: ${loadavg()[0]?.toFixed(1)}`);
