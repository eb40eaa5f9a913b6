import { all, createLowlight } from "lowlight";
import { TOKENS } from "./tokens";

const lowlight = createLowlight(all);

// Most extensions are names of their languages already.
lowlight.registerAlias({
  xml: ["vue", "svelte", "astro", "htm", "csproj"],
  groovy: ["jenkinsfile"],
  ruby: ["gemfile", "rakefile", "rake"],
  ini: ["env", "cfg", "conf", "editorconfig"],
  bash: ["bashrc", "zshrc"],
  python: ["pyi"],
  markdown: ["mdx"],
  json: ["json5", "jsonl", "ipynb"],
  objectivec: ["m"],
  javascript: ["node"],
});

type Node = ReturnType<typeof lowlight.highlight>["children"][number];

const LETTERS = new Map(
  Object.entries(TOKENS).flatMap(([letter, { scopes }]) => scopes.map((scope) => [scope, letter] as const)),
);

/** For each character of `text`, the letter of its kind of token, or a space. Line ends stay. Empty for an unknown language. */
export function maskOf(path: string, text: string): string {
  const names = path.toLowerCase().replace(/.*\//s, "").split(".");
  const interpreter = /^#!\S*\/(?:env +(?:-S +)?)?([a-z]+)/.exec(text)?.[1];
  const language = [names.at(-1), interpreter, names[0] || names[1]].find((name) => name && lowlight.registered(name));
  return language ? maskOfNodes(lowlight.highlight(language, text, { prefix: "" }).children, " ") : "";
}

function maskOfNodes(nodes: Node[], letter: string): string {
  return nodes.map((node) => maskOfNode(node, letter)).join("");
}

function maskOfNode(node: Node, letter: string): string {
  if (node.type !== "element") {
    return node.type === "text" ? node.value.replace(/[^\n]+/g, ({ length }) => letter.repeat(length)) : "";
  }
  const [scope = "", detail = ""] = node.properties.className as string[];
  return maskOfNodes(node.children, LETTERS.get(detail) ?? LETTERS.get(scope) ?? letter);
}
