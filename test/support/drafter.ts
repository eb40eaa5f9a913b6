// Stands in for a model that drafts rules, by reading documents literally.
// Each `word` of a passage that says "never" or "avoid" gives the rule "No `word`". Every named document is read.

export function draftFor(prompt: string) {
  const documents = prompt.split(/^DOCUMENTS$/m)[1] ?? "";
  const passages = documents
    .split(/^=== /m)
    .slice(1)
    .flatMap((section) => {
      const glob = /scope: ([^,\n]+)/.exec(section)![1];
      const path = glob === "every file" ? "a.js" : glob.replace(/\*\*$/, "a.js").replace("**/", "").replace("*", "a");
      return [...section.matchAll(/^\[(\d+)\] (.*)/gm)].map(([, number, text]) => ({
        from: [Number(number)],
        path,
        words: /never|avoid/i.test(text) ? (text.match(/(?<=`)[\w.]+(?=`)/g) ?? []) : [],
      }));
    });
  const outdated = [...prompt.matchAll(/^(G\d+) under .*\n.*No `(.+?)`/gm)].map(([, id, word]) => ({ id, word }));
  const asked = passages.flatMap(({ words, ...passage }) => words.map((word) => ({ ...passage, word })));
  const idOf = (word: string) => outdated.find((it) => it.word === word)?.id;

  return {
    rules: asked
      .filter(({ word }) => !idOf(word))
      .map(({ from, word, path }) => ({
        from,
        replaces: null,
        text: `No \`${word}\``,
        detail: "",
        group: "Code",
        globs: [],
        reach: "file",
        blocks: true,
        forbid: null,
        when: null,
        example: { path, bad: `${word}(order);`, good: "keep(order);" },
      })),
    leftOut: passages
      .filter(({ words }) => words.length === 0)
      .map(({ from }) => ({ passages: from, about: "", reason: "commands" })),
    read: [...documents.matchAll(/^names: (.*)/gm)].flatMap(([, names]) => names.split(", ")),
    kept: asked.flatMap(({ word, from }) => (idOf(word) ? { rule: idOf(word), from } : [])),
  };
}
