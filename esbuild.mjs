// Builds dist/. With --watch, rebuilds on every change and keeps source maps.
import { copyFileSync, readdirSync, rmSync } from "node:fs";
import * as esbuild from "esbuild";

const watch = process.argv.includes("--watch");

const programs = { kanzaki: "src/cli/kanzaki.ts", kizu: "src/cli/kizu.ts", extension: "src/extension/extension.ts" };

// Node parses a whole file before it runs any of it. Each of these gets a file of its own, shared by
// all programs, so that only a run that imports it pays for it.
const heavyLibraries = [
  "openai",
  "@anthropic-ai/sdk",
  "undici",
  "re2js",
  "chardet",
  "iconv-lite",
  "diff",
  "#mcp-sdk",
  "execa",
  "openid-client",
  "proper-lockfile",
  "@clack/prompts",
  "yaml",
  "htmlparser2",
];
const treeSitter = "@vscode/tree-sitter-wasm";
const fileOf = (library) => `lib/${library.replace(/\W+/g, "-").replace(/^-/, "")}`;

const linkHeavyLibraries = {
  name: "link-heavy-libraries",
  setup(build) {
    build.onResolve({ filter: new RegExp(`^(${[...heavyLibraries, treeSitter].join("|")})$`) }, ({ path }) => ({
      path: `./${fileOf(path)}.js`,
      external: true,
    }));
  },
};

const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  format: "cjs",
  outdir: "dist",
  minify: !watch,
  sourcemap: watch,
  supported: { "dynamic-import": false },
  logLevel: watch ? "info" : "warning",
};

rmSync("dist", { recursive: true, force: true });
await esbuild.build({
  ...common,
  entryPoints: Object.fromEntries(heavyLibraries.map((library) => [fileOf(library), library])),
});

// Tree-sitter shadows `require`, so it breaks when bundled. It loads its grammars from its own folder.
const wasmFolder = `node_modules/${treeSitter}/wasm`;
copyFileSync(`${wasmFolder}/tree-sitter.js`, `dist/${fileOf(treeSitter)}.js`);
for (const name of readdirSync(wasmFolder).filter((it) => /(?<!-ini|-regex|-powershell)\.wasm$/.test(it))) {
  copyFileSync(`${wasmFolder}/${name}`, `dist/lib/${name}`);
}

const options = { ...common, entryPoints: programs, external: ["vscode"], plugins: [linkHeavyLibraries] };
if (watch) {
  await (await esbuild.context(options)).watch();
} else {
  await esbuild.build(options);
}
