// Builds dist/. With --watch, rebuilds on every change and keeps source maps.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, relative, sep } from "node:path";
import * as esbuild from "esbuild";
import { noticesFor } from "./scripts/notices.mjs";

const watch = process.argv.includes("--watch");

const programs = {
  kanzaki: "src/cli/kanzaki.ts",
  kizu: "src/cli/kizu.ts",
  "kizu-highlight": "src/cli/kizu/view/highlight/worker.ts",
  "kizu-review": "src/cli/kizu/view/review/worker.ts",
  extension: "src/extension/extension.ts",
  worker: "src/extension/worker/main.ts",
};

// Tree-sitter shadows `require`, so it breaks when bundled. It loads its grammars from its own folder.
const TREE_SITTER = "node_modules/@vscode/tree-sitter-wasm/wasm";

function copyTreeSitter() {
  mkdirSync("dist/tree-sitter", { recursive: true });
  for (const name of readdirSync(TREE_SITTER).filter((it) => /(?<!-ini|-regex|-powershell)\.(wasm|js)$/.test(it))) {
    copyFileSync(`${TREE_SITTER}/${name}`, `dist/tree-sitter/${name}`);
  }
}

/**
 * Node parses a whole file before it runs any of it, so each `import()` starts a file of its own. Esbuild splits
 * only ES modules, while VS Code needs CommonJS and Node starts it faster. So each piece is converted afterwards.
 */
async function writeAsCommonJs({ outputFiles, metafile }) {
  for (const { path, text } of outputFiles) {
    const { entryPoint } = metafile.outputs[`dist/${basename(path)}`];
    const { code } = await esbuild.transform(text, {
      format: "cjs",
      target: "node20",
      supported: { "dynamic-import": false },
      minify: !watch,
      sourcemap: watch && "inline",
      // A CommonJS library that is imported lazily would otherwise have a default export only.
      footer: metafile.inputs[entryPoint]?.format === "cjs" ? "module.exports = module.exports.default;" : "",
    });
    writeFileSync(path, code, { mode: code.startsWith("#!") ? 0o755 : 0o644 });
  }
  writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesFor([...Object.keys(metafile.inputs), TREE_SITTER]));
}

/**
 * Agent hooks start `kizu` around every edit, and Node takes longer to open its two dozen shared pieces than to run
 * them. So it gets its own copy of them, in one file. Its `import()` calls still load the shared pieces.
 */
async function joinKizu({ metafile }) {
  const pieceOf = (importer, specifier) => {
    const { imports } = metafile.inputs[relative(".", importer).replaceAll(sep, "/")];
    const source = imports.find(({ original }) => original === specifier).path;
    return basename(Object.keys(metafile.outputs).find((path) => metafile.outputs[path].entryPoint === source));
  };
  const sharedPieces = {
    name: "shared pieces",
    setup: (build) =>
      build.onResolve({ filter: /^\./ }, ({ kind, importer, path }) =>
        kind === "dynamic-import" ? { path: `./${pieceOf(importer, path)}`, external: true } : undefined,
      ),
  };
  await esbuild.build({
    ...options,
    entryPoints: { kizu: programs.kizu },
    splitting: false,
    format: "cjs",
    supported: { "dynamic-import": false },
    // The same library without its file reader, for which Node would load `fs/promises`.
    alias: { "@vscode/l10n": "@vscode/l10n/dist/browser.js" },
    write: true,
    plugins: [sharedPieces],
  });
}

const output = {
  name: "output",
  setup(build) {
    build.onResolve({ filter: /^@vscode\/tree-sitter-wasm$/ }, () => ({
      path: "./tree-sitter/tree-sitter.js",
      external: true,
    }));
    // Each `import * as` would copy the editor's whole API, which doubles the time to activate.
    build.onLoad({ filter: /src[\\/]extension[\\/].*\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(
        'import * as vscode from "vscode"',
        'const vscode = require("vscode")',
      ),
      loader: "ts",
    }));
    build.onEnd((result) =>
      result.errors.length === 0 ? writeAsCommonJs(result).then(() => joinKizu(result)) : undefined,
    );
  },
};

const options = {
  entryPoints: programs,
  outdir: "dist",
  chunkNames: "_[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: ["vscode"],
  minify: !watch,
  sourcemap: watch && "inline",
  legalComments: "none",
  write: false,
  metafile: true,
  plugins: [output],
  logLevel: watch ? "info" : "warning",
};

await rm("dist", { recursive: true, force: true });
copyTreeSitter();
await (watch ? (await esbuild.context(options)).watch() : esbuild.build(options));
