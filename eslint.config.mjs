import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";
import { importBoundaries } from "./scripts/import-boundaries.mjs";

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
  {
    files: ["src/**/*.ts", "examples/*.mjs", "esbuild.mjs"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "Identifier[name=/^(rm|cp)Sync$/]",
          message:
            "On Windows, Node 23 to 24.13 fails at this for a path that is not ASCII. Use removeIfPresent, removeTree or node:fs/promises.",
        },
      ],
    },
  },
  {
    files: ["src/**/*.ts"],
    plugins: { kanzaki: { rules: { "import-boundaries": importBoundaries } } },
    rules: { "kanzaki/import-boundaries": "error" },
  },
);
