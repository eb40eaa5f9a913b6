// How much of the code around a change is in the requests, with the TypeScript compiler as the oracle.
// `npm run bench -- context` takes this repository's commits. CONTEXT_REPOSITORY and CONTEXT_REVISION name others.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import ts from "typescript";
import { openProject } from "../../src/core/git/repository";
import { preview } from "../../src/core/review";

const COMMITS = Number(process.env.CONTEXT_COMMITS ?? 30);
const RULES = "- [ ] @change The change is sound\n";
const folder = mkdtempSync(join(tmpdir(), "kanzaki-context-"));
const git = (...args: string[]) => execFileSync("git", args, { cwd: folder, encoding: "utf8", maxBuffer: 1e9 });
const isSource = (path: string) => /\.tsx?$/.test(path) && !/(^|[/.])(tests?|spec|bench)[/.]/.test(path);

/** The lines that each source file gained, and for a deletion the line after it. */
function changedLines(): Map<string, Set<number>> {
  const sections = git("diff", "-U0", "--no-renames", "HEAD~", "HEAD")
    .split(/^\+\+\+ b\//m)
    .slice(1);
  const entries = sections.map((section) => {
    const hunks = [...section.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm)];
    const lines = hunks.flatMap(([, start, count = "1"]) =>
      Array.from({ length: +count }, (_, index) => +start + index),
    );
    return [section.split("\n")[0], new Set(lines)] as const;
  });
  return new Map(entries.filter(([path]) => isSource(path)));
}

/** Every "path:line" that the requests show. */
async function shownLines(): Promise<Set<string>> {
  const project = await openProject(folder);
  const policy = {
    origin: "",
    list: () => [],
    read: async (paths: string[]) => new Map(paths.filter((it) => it === ".kanzaki/rules.md").map((it) => [it, RULES])),
  };
  const model = { id: "", name: "", slots: 1, contextTokens: 200_000 } as never;
  const { prompts } = await preview({
    project,
    policy,
    model,
    source: { kind: "range", range: "HEAD~..HEAD" },
    cache: false,
  });
  const shown = new Set<string>();
  let [path, line] = ["", 0];
  for (const row of prompts.flatMap(({ user }) => user.split("\n"))) {
    path = /^(?:===|>>>) "([^"]+)"/.exec(row)?.[1] ?? path;
    const number = /^(\d*)[ +>]/.exec(row)?.[1];
    if (number !== undefined && !row.startsWith(">>> ")) {
      shown.add(`${path}:${(line = number === "" ? line + 1 : +number)}`);
    }
  }
  return shown;
}

/** The places that a reviewer needs, each as the lines that must all be shown. */
function oracle(changed: Map<string, Set<number>>) {
  const paths = git("ls-files").split("\n").filter(isSource);
  const options = {
    module: ts.ModuleKind.Preserve,
    target: ts.ScriptTarget.ESNext,
    jsx: ts.JsxEmit.Preserve,
    types: [],
  };
  const program = ts.createProgram(
    paths.map((path) => join(folder, path)),
    options,
  );
  const checker = program.getTypeChecker();
  const pathOf = (node: ts.Node) => relative(folder, node.getSourceFile().fileName);
  const lineAt = (node: ts.Node, at = node.getStart()) =>
    node.getSourceFile().getLineAndCharacterOfPosition(at).line + 1;
  const isChanged = (node: ts.Node) => changed.get(pathOf(node))?.has(lineAt(node)) ?? false;
  const placeOf = (node: ts.Node) => `${pathOf(node)}:${lineAt(node)}`;
  const nameOf = (node: ts.Node) => ts.getNameOfDeclaration(node as ts.Declaration) ?? node;
  const isInFunction = (node: ts.Node) => ts.findAncestor(node.parent, ts.isFunctionLike) !== undefined;

  const needs = {
    functions: new Map<string, string[]>(),
    definitions: new Map<string, string[]>(),
    uses: new Map<string, string[]>(),
  };
  const changedDeclarations = new Set<ts.Node>();
  const references: [ts.Identifier, ts.Declaration][] = [];
  function visit(node: ts.Node): void {
    if (ts.isIdentifier(node)) {
      const found = ts.isShorthandPropertyAssignment(node.parent)
        ? checker.getShorthandAssignmentValueSymbol(node.parent)
        : checker.getSymbolAtLocation(node);
      const symbol = found && found.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(found) : found;
      const declaration = symbol?.declarations?.[0];
      if (
        declaration &&
        !ts.isSourceFile(declaration) &&
        paths.includes(pathOf(declaration)) &&
        nameOf(declaration) !== node
      ) {
        references.push([node, declaration]);
      }
      if (isChanged(node)) {
        const inner = ts.findAncestor(node, (it) => ts.isFunctionLike(it) && lineAt(it, it.end) > lineAt(it));
        if (inner) {
          const lines = Array.from(
            { length: lineAt(inner, inner.end) - lineAt(inner) + 1 },
            (_, index) => lineAt(inner) + index,
          );
          needs.functions.set(
            placeOf(inner),
            lines.map((line) => `${pathOf(inner)}:${line}`),
          );
        }
        const isMember = (it: ts.Node) =>
          ts.isClassElement(it) ||
          ts.isTypeElement(it) ||
          ts.isFunctionDeclaration(it) ||
          ts.isVariableDeclaration(it) ||
          ts.isTypeAliasDeclaration(it);
        changedDeclarations.add(ts.findAncestor(node, (it) => isMember(it) && !isInFunction(it)) ?? node);
      }
    }
    ts.forEachChild(node, visit);
  }
  paths.forEach((path) => visit(program.getSourceFile(join(folder, path))!));

  for (const [use, declaration] of references) {
    if (isChanged(use) && !isChanged(nameOf(declaration))) {
      needs.definitions.set(placeOf(nameOf(declaration)), [placeOf(nameOf(declaration))]);
    }
    if (changedDeclarations.has(declaration) && !isChanged(use) && !ts.findAncestor(use, ts.isImportDeclaration)) {
      needs.uses.set(placeOf(use), [placeOf(use)]);
    }
  }
  return needs;
}

async function main() {
  execFileSync("git", ["clone", "--quiet", "--shared", "--no-checkout", process.env.CONTEXT_REPOSITORY ?? ".", folder]);
  const totals = { functions: [0, 0], definitions: [0, 0], uses: [0, 0] };
  const commits = git("rev-list", "--no-merges", "-500", process.env.CONTEXT_REVISION ?? "HEAD")
    .trim()
    .split("\n");
  let measured = 0;
  for (const commit of commits.slice(0, -1)) {
    const files = git("diff", "--name-only", `${commit}~`, commit).trim().split("\n");
    if (measured === COMMITS || files.length > 30 || !files.some(isSource)) continue;
    git("checkout", "--quiet", "--force", commit);
    const shown = await shownLines();
    for (const [kind, needed] of Object.entries(oracle(changedLines()))) {
      const missed = [...needed].filter(([, lines]) => !lines.every((line) => shown.has(line))).map(([place]) => place);
      totals[kind][0] += needed.size - missed.length;
      totals[kind][1] += needed.size;
      if (process.env.CONTEXT_MISSES)
        missed.forEach((place) =>
          console.log(
            commit.slice(0, 7),
            kind,
            place,
            git("show", `HEAD:${place.split(":")[0]}`)
              .split("\n")
              [+place.split(":")[1] - 1].trim(),
          ),
        );
    }
    measured++;
  }
  console.log(`${measured} commits of at most 30 files`);
  console.table(
    Object.fromEntries(
      Object.entries(totals).map(([kind, [shown, needed]]) => [
        kind,
        { needed, shown, "%": Math.round((100 * shown) / needed) },
      ]),
    ),
  );
}

void main().finally(() => rmSync(folder, { recursive: true, force: true }));
