// Stands in for a model that sorts complaints and writes guidelines, by reading them literally.
// A complaint is about the first word in backticks in what was said, or else the first call in its code.

interface Heard {
  id: string;
  diagnosis?: string;
  about?: string;
  word: string;
}

export function complaintsIn(prompt: string): Heard[] {
  const texts = prompt.split(/^COMPLAINTS$/m)[1].match(/^C\d+ .*(\n {4}.*)*/gm)!;
  return texts.map((text) => {
    const [, id, diagnosis, about] = /^(C\d+) (?:\((missing|ignored|noisy)(?: (G\d+))?,)?/.exec(text)!;
    const word = /`([^`]+)`/.exec(text)?.[1] ?? /"code":"[^"]*?([\w.]+)\(/.exec(text)?.[1] ?? id;
    return { id, diagnosis, about, word };
  });
}

export function groupsFor(prompt: string) {
  const complaints = complaintsIn(prompt);
  const guidelines = [...prompt.matchAll(/^(G\d+) (.*)$/gm)];
  return [...new Set(complaints.map(({ word }) => word))].map((word) => ({
    complaints: complaints.filter((it) => it.word === word).map(({ id }) => id),
    habit: `It uses \`${word}\`.`,
    category: word.includes("eval") ? "security" : "style",
    guideline: guidelines.find(([, , text]) => text.includes(`\`${word}\``))?.[1] ?? null,
    tooStrict: false,
    refused: null,
  }));
}

export function guidelinesFor(prompt: string) {
  return complaintsIn(prompt).map(({ id, about, word }) => ({
    answers: [id],
    replaces: about ? [about] : [],
    group: "Habits",
    globs: null,
    text: `No \`${word}\`${about ? ", anywhere" : ""}`,
    detail: "",
    pattern: null,
    language: "js",
    bad: `${word}(order);`,
    good: "keep(order);",
  }));
}
