// An ESLint rule for what may import what. docs/architecture.md explains the folders.
import { posix, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";

const BASE = ["system", "text", "storage"];
const BELOW_REVIEW = [...BASE, "syntax", "git", "rules", "models", "scars"];

/** The folders of src/core, each with the folders that it may import. */
const LAYERS = {
  system: [],
  text: ["system"],
  storage: ["system", "text"],
  syntax: BASE,
  git: BASE,
  rules: BASE,
  models: BASE,
  threads: [...BASE, "models"],
  "commit-hook": [...BASE, "git", "rules"],
  "ci-job": [...BASE, "git"],
  setup: [...BASE, "git", "rules", "models"],
  scars: [...BASE, "git", "syntax"],
  "edit-log": [...BASE, "git"],
  watch: [...BASE, "git", "scars", "edit-log"],
  review: BELOW_REVIEW,
  "rule-tests": [...BELOW_REVIEW, "review"],
  replay: [...BELOW_REVIEW, "review"],
  fix: [...BELOW_REVIEW, "review"],
  report: [...BELOW_REVIEW, "review"],
  forges: [...BELOW_REVIEW, "review", "fix", "report"],
  learn: [...BELOW_REVIEW, "review", "rule-tests"],
  draft: [...BELOW_REVIEW, "review", "rule-tests", "learn"],
  refine: [...BELOW_REVIEW, "review", "rule-tests", "learn"],
  agents: [...BELOW_REVIEW, "edit-log", "watch", "setup", "review", "report"],
  worktrees: [...BASE, "git", "scars", "watch", "agents"],
};

/** Folders whose other files are private. There is more than an index where a caller must not load all of the folder. */
const PUBLIC_FILES = {
  "core/threads": ["thread", "serve"],
  "core/review": ["index", "result", "run/state"],
  "core/rules": ["index", "kinds"],
  "core/scars": ["index", "marker", "records", "answer-wording"],
  "core/watch": ["index", "actions"],
  "extension/watch": ["register"],
};

/** Libraries that only one folder may import. */
const OWNERS = {
  vscode: "extension",
  "simple-git": "core/git",
  birpc: "core/threads",
  "@octokit/core": "core/forges",
  "@gitbeaker/core": "core/forges",
  openai: "core/models",
  "@anthropic-ai/sdk": "core/models",
};

const SOURCE = fileURLToPath(new URL("../src", import.meta.url));
const isIn = (path, folder) => path === folder || path.startsWith(`${folder}/`);

/** Why `file` may not import `specifier`, if it may not. `file` starts at src. */
function objection(file, specifier) {
  if (!specifier.startsWith(".")) {
    return specifier in OWNERS && !isIn(file, OWNERS[specifier]) && `Only ${OWNERS[specifier]} may import it.`;
  }
  const target = posix.join(posix.dirname(file), specifier);
  const [[host, layer], [targetHost, targetLayer]] = [file.split("/"), target.split("/")];
  const isUpward = host === "core" && targetHost === "core" && ![layer, ...LAYERS[layer]].includes(targetLayer);
  if (isUpward || (targetHost !== host && ["cli", "extension"].includes(targetHost))) {
    return "Imports point one way: see docs/architecture.md.";
  }
  const room = Object.keys(PUBLIC_FILES).find((folder) => isIn(target, folder) && !isIn(file, folder));
  const isPrivate = room && !PUBLIC_FILES[room].includes(posix.relative(room, target) || "index");
  return isPrivate && `Import one of the public files of ${room}: ${PUBLIC_FILES[room].join(", ")}.`;
}

export const importBoundaries = {
  create(context) {
    const file = relative(SOURCE, context.filename).replaceAll(sep, "/");
    function check({ source }) {
      const message = typeof source?.value === "string" && objection(file, source.value);
      if (message) context.report({ node: source, message });
    }
    return { "ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration": check };
  },
};
