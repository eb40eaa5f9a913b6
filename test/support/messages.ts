import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";

const SOURCE = join(__dirname, "../../src");

/** The key of every t`…` in the source, as `@vscode/l10n` looks it up. */
export function messageKeys(): string[] {
  const keys = new Set<string>();
  function visit(node: ts.Node): void {
    if (ts.isTaggedTemplateExpression(node) && ts.isIdentifier(node.tag) && node.tag.text === "t") {
      const { template } = node;
      keys.add(
        ts.isTemplateExpression(template)
          ? template.head.text +
              template.templateSpans.map(({ literal }, index) => `{${index}}${literal.text}`).join("")
          : template.text,
      );
    }
    ts.forEachChild(node, visit);
  }

  for (const name of (readdirSync(SOURCE, { recursive: true }) as string[]).filter((it) => it.endsWith(".ts")).sort()) {
    visit(ts.createSourceFile(name, readFileSync(join(SOURCE, name), "utf8"), ts.ScriptTarget.Latest));
  }
  return [...keys];
}
