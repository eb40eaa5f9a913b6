import { readFile } from "node:fs/promises";
import { dirname, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import * as esbuild from "esbuild";

// Inside the extension's folder, so that the tests get the same `vscode` object as the extension.
const outdir = resolve(".cache/host");

/** Bundles each TypeScript file, and returns the paths of the bundles in the same order. */
export async function bundleForHost(files: string[]): Promise<string[]> {
  await esbuild.build({
    entryPoints: files,
    outdir,
    outbase: "test/editor",
    bundle: true,
    platform: "node",
    // Tree-sitter looks for its grammars beside its own file.
    external: ["vscode", "mocha", "@vscode/tree-sitter-wasm"],
    plugins: [keepSourcePaths],
    logLevel: "silent",
  });
  return files.map((file) => resolve(outdir, relative("test/editor", file)).replace(/\.ts$/, ".js"));
}

/** Lets code that is shared with the other stages find files relative to its source, as it does there. */
const keepSourcePaths: esbuild.Plugin = {
  name: "keep-source-paths",
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const define = {
        __dirname: JSON.stringify(dirname(path)),
        "import.meta.dirname": JSON.stringify(dirname(path)),
        "import.meta.url": JSON.stringify(pathToFileURL(path)),
      };
      const { code } = await esbuild.transform(await readFile(path), { loader: "ts", sourcefile: path, define });
      return { contents: code };
    });
  },
};
