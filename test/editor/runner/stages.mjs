import { readdirSync } from "node:fs";

const mocha = ["node_modules/mocha/bin/mocha.js", "--reporter", "test/editor/runner/tally-reporter.cjs"];
// One more than a small machine has cores, because tests also wait for timers and other processes.
const parallelMocha = [...mocha, "--forbid-only", "--parallel", "--jobs", "3"];

/** Each stage is a Node process that takes `--grep` and its files. A file belongs to the last stage that matches it. */
const stages = [
  {
    name: "unit",
    description: "the core, with nothing but Node and git",
    pattern: /^test\//,
    args: parallelMocha,
  },
  {
    name: "integration",
    description: "the built commands, and the other programs that they work with",
    pattern: /^test\/(cli\/|docs\.)|\.integration\.test\.ts$/,
    args: parallelMocha,
  },
  {
    name: "host",
    description: "inside VS Code's extension host",
    pattern: /^test\/editor\/host\//,
    args: ["--import", "tsx", "test/editor/runner/host-stage.ts"],
  },
  {
    name: "ui",
    description: "the installed .vsix, through VS Code's UI",
    pattern: /^test\/editor\/ui\//,
    needs: "package",
    args: [
      ...mocha,
      "--forbid-only",
      "--forbid-pending",
      "--timeout",
      "120s",
      "--require",
      "test/editor/runner/ui-setup.ts",
    ],
  },
];

/** The stages to run, each with its files. A word names a stage, or else is part of a file's path. */
export function selectStages(words) {
  const names = words.filter((word) => stages.some(({ name }) => name === word));
  const pathParts = words.filter((word) => !names.includes(word));
  const files = testFiles().filter((file) => pathParts.length === 0 || pathParts.some((part) => file.includes(part)));

  return stages
    .filter(({ name }) => names.length === 0 || names.includes(name))
    .map((stage) => ({ ...stage, files: files.filter((file) => stageOf(file) === stage) }))
    .filter((stage) => pathParts.length === 0 || stage.files.length > 0);
}

function stageOf(file) {
  return stages.findLast(({ pattern }) => pattern.test(file));
}

function testFiles() {
  return readdirSync("test", { recursive: true })
    .filter((file) => file.endsWith(".test.ts"))
    .map((file) => `test/${file.replaceAll("\\", "/")}`)
    .sort();
}
