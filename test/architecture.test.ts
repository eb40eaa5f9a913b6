import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { build } from "esbuild";
import { preProcessFile } from "typescript";

const SOURCE = join(__dirname, "../src");
const files = readdirSync(SOURCE, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".ts"));

function importsOf(file: string): string[] {
  const { importedFiles } = preProcessFile(readFileSync(join(SOURCE, file), "utf8"), true, true);
  return importedFiles
    .filter(({ fileName }) => fileName.startsWith("."))
    .flatMap(({ fileName }) => [`${fileName}.ts`, `${fileName}/index.ts`])
    .map((fileName) => relative(SOURCE, join(SOURCE, dirname(file), fileName)))
    .filter((path) => files.includes(path));
}

describe("the unit stage", () => {
  it("has no test that downloads a program", async () => {
    const { selectStages } = await import("./editor/runner/stages.mjs");
    const [{ files: tests }] = selectStages(["unit"]);
    const downloads = /from ".*\/(agent-cli|agent-loop|provide-program|shared-cache|tmux)"/;
    assert.ok(tests.length > 20);
    assert.deepEqual(
      tests.filter((path) => downloads.test(readFileSync(path, "utf8"))),
      [],
    );
  });
});

describe("the source", () => {
  it("has no import cycle, even of types", () => {
    const cleared = new Set<string>();
    function visit(file: string, trail: string[]): void {
      assert.ok(!trail.includes(file), [...trail.slice(trail.indexOf(file)), file].join(" → "));
      if (!cleared.has(file)) {
        importsOf(file).forEach((next) => visit(next, [...trail, file]));
        cleared.add(file);
      }
    }
    files.forEach((file) => visit(file, []));
    assert.ok(importsOf(join("core", "review", "review.ts")).length > 5);
  });

  it("has the folders of core that the map shows", () => {
    const map = readFileSync(join(__dirname, "../docs/architecture.md"), "utf8");
    assert.deepEqual(map.match(/(?<=^\| `core\/)[\w-]+/gm)!.sort(), readdirSync(join(SOURCE, "core")).sort());
  });
});

// No test runs these, so a rename in the source would break them unseen.
describe("the benchmarks and scripts", () => {
  it("import only what exists", async () => {
    const { errors } = await build({
      absWorkingDir: join(__dirname, ".."),
      entryPoints: ["bench/**/*.ts", "bench/**/*.mjs", "scripts/**/*.ts"],
      bundle: true,
      packages: "external",
      platform: "node",
      format: "esm",
      outdir: "unused",
      write: false,
      logLevel: "silent",
    });
    assert.deepEqual(errors, []);
  });
});
