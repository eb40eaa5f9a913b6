import type { ModelServer } from "./model-server";

/** The model fixes a finding by writing the rule's word, alpha or beta, in capitals. It gives up on a "hard" line. */
export function fixByCapitals(model: ModelServer, rewrite = (text: string) => [text]): void {
  model.on("edits", (_, { prompt }) => {
    const word = /^RULE\n.*(alpha|beta)/m.exec(prompt)![1];
    const line = Number(/^FINDING\nLine (\d+)/m.exec(prompt)![1]);
    const text = new RegExp(`^${line} (.*)`, "m").exec(prompt)![1];
    if (text.includes("hard") || !text.includes(word)) {
      return { edits: [], obstacle: text.includes("hard") ? "It is hard." : null };
    }
    return { edits: [{ line, original: [text], replacement: rewrite(text.replace(word, word.toUpperCase())) }] };
  });
}
