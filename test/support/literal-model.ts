// Stands in for a model's judgement, by reading rules literally:
//   "No `word`" is a file rule, broken by each line that holds the word.
//   "`one` comes with `other`" is a whole-change rule, broken by `one` unless a file shown adds `other`.
// In a bug hunt, it suspects each added line that holds BUG, NIT or MAYBE, and calls them serious, minor and wrong.
import { draftFor } from "./drafter";
import { groupsFor, guidelinesFor } from "./teacher";

export interface Asked {
  /** The first field of the reply's schema, such as verdicts or rulings. */
  task: string;
  prompt: string;
  rules: { id: string; scope: string; text: string }[];
  files: { path: string; heading: string; rows: { number: number; added: boolean; text: string }[] }[];
}

export function readPrompt(prompt: string, schema: any): Asked {
  const rules = [...prompt.matchAll(/^(R\d+) @(\w+) (.*)$/gm)].map(([, id, scope, text]) => ({ id, scope, text }));
  const files = prompt
    .split(/^=== /m)
    .slice(1)
    .map((section) => ({
      path: JSON.parse(/^"(\\.|[^"\\])*"/.exec(section)![0]),
      heading: section.split("\n")[0],
      rows: [...section.matchAll(/^(\d*)([+ ])(.*)$/gm)].map(([, number, mark, text]) => ({
        number: Number(number),
        added: mark === "+",
        text,
      })),
    }));
  return { task: Object.keys(schema.properties)[0], prompt, rules, files };
}

export function literalAnswer({ task, prompt, rules, files }: Asked): any {
  const wordsOf = (text: string) => [...text.matchAll(/`([^`]+)`/g)].map(([, word]) => word);
  const holding = (word: string, scope: string) =>
    files.flatMap(({ path, rows }) =>
      rows
        .filter((row) => row.text.includes(word) && (row.added || scope === "state"))
        .map((row) => ({
          path,
          line: row.number,
          quote: word.length < 4 ? row.text : word,
          reason: `It holds ${word}.`,
          evidence: [],
        })),
    );

  const answers = {
    perFile: () => rules.filter(({ text }) => !text.includes("comes with")).map(({ id }) => id),
    related: () =>
      rules.map(({ id, text, scope }) => ({
        rule: id,
        paths: wordsOf(text).flatMap((word) => holding(word, scope).map(({ path }) => path)),
      })),
    verdicts: () =>
      rules.map(({ id, text, scope }) => {
        const [word, excuse] = wordsOf(text);
        return {
          rule: id,
          findings: !word || (excuse && holding(excuse, scope).length > 0) ? [] : holding(word, scope),
        };
      }),
    suspicions: () =>
      ["BUG", "NIT", "MAYBE"].flatMap((word) =>
        holding(word, rules[0].scope).map((claim) => ({ ...claim, ifTrue: "serious", lookups: [] })),
      ),
    assessments: () =>
      [...prompt.matchAll(/^(S\d+): (.*)$/gm)].map(([, suspicion, claim]) => ({
        suspicion,
        evidence: [],
        trigger: "It is run.",
        consequence: "It fails.",
        verdict: claim.includes("BUG") ? "serious" : claim.includes("NIT") ? "minor" : "wrong",
        title: "A marked line",
        lookups: [],
      })),
    rulings: () => null,
    edits: () => [],
    grades: () => [],
    groups: () => groupsFor(prompt),
    guidelines: () => guidelinesFor(prompt),
    repeats: () => [],
  };
  return task === "rules" ? draftFor(prompt) : { [task]: answers[task]() };
}
