import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

/** The folders of src/core, each with the folders that it may import. */
const layers = {
  system: [],
  text: ["system"],
  storage: ["system", "text"],
  git: ["system", "text", "storage"],
  rules: ["system", "text", "storage"],
  "commit-hook": ["system", "storage", "git", "rules"],
  models: ["system", "text", "storage"],
  review: ["system", "text", "storage", "git", "rules", "models", "scars"],
  setup: ["system", "text", "storage", "git", "rules", "models"],
  scars: ["system", "text", "storage", "git"],
  watch: ["system", "text", "storage", "git", "scars"],
  fix: ["system", "text", "storage", "git", "rules", "models", "review"],
  learn: ["system", "text", "storage", "git", "rules", "models", "scars", "review"],
  refine: ["system", "text", "storage", "git", "rules", "models", "review", "learn"],
  live: ["system", "text", "storage", "git", "scars", "watch", "agents"],
  report: ["system", "text", "storage", "git", "rules", "review"],
  agents: ["system", "text", "storage", "git", "rules", "scars", "watch", "setup", "review", "report"],
};

/** Libraries that only one folder may import. */
const owners = { vscode: "extension", "simple-git": "git", openai: "models", "@anthropic-ai/sdk": "models" };

function importRule(folder, bannedFolders, ...morePatterns) {
  const paths = Object.entries(owners)
    .filter(([, owner]) => owner !== folder)
    .map(([name, owner]) => ({ name, message: `Only ${owner}/ may import it.` }));
  const patterns = [
    {
      regex: `^(\\.\\./)+(${bannedFolders.join("|")})/`,
      message: "Imports point one way: see docs/architecture.md.",
    },
    ...morePatterns,
  ];
  return { "no-restricted-imports": ["error", { paths, patterns }] };
}

const coreLayers = Object.entries(layers).map(([layer, allowed]) => ({
  files: [`src/core/${layer}/**`],
  rules: importRule(layer, [
    "cli",
    "extension",
    ...Object.keys(layers).filter((other) => other !== layer && !allowed.includes(other)),
  ]),
}));

export default defineConfig(
  { ignores: ["dist/", ".cache/", "examples/*/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { "no-unused-vars": ["error", { ignoreRestSiblings: true }] } },
  {
    files: ["src/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    },
  },
  {
    files: ["test/**/*.ts"],
    extends: [typescript.configs.recommended],
    rules: { "@typescript-eslint/no-explicit-any": "off" },
  },
  { files: ["test/**"], languageOptions: { globals: globals.mocha } },
  {
    files: ["src/core/**"],
    rules: {
      "no-console": "error",
      "no-restricted-properties": [
        "error",
        ...["exit", "exitCode", "stdout", "stderr"].map((property) => ({
          object: "process",
          property,
          message: "Core prints nothing and never exits.",
        })),
      ],
    },
  },
  coreLayers,
  { files: ["src/cli/**"], rules: importRule("cli", ["extension"]) },
  {
    files: ["src/extension/**"],
    rules: importRule("extension", ["cli"], {
      regex: "^(\\./|(\\.\\./)+)watch/(?!register$)",
      message: "Import watch/register.",
    }),
  },
);
