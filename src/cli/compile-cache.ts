// Compiling is a quarter of a cached review. Node 22 keeps the result by itself, and this file goes with Node 20.
// The libraries that do this save the code before it has run, when almost none of it is compiled yet.
import { hash } from "node:crypto";
import { accessSync, constants, readFileSync } from "node:fs";
import Module from "node:module";
import { basename, dirname } from "node:path";
import { Script } from "node:vm";
import { writeAtomically } from "../core/system/write";

type Loader = (module: NodeJS.Module, path: string) => void;

/** V8 trusts what it is given, and crashes on a damaged file. */
const checksumOf = (bytes: Buffer) => hash("sha1", bytes, "buffer");
const CHECKSUM_BYTES = 20;

/** Beside its source, where it is trusted as far as that is, and goes with the next build or upgrade.
 * Each command has its own, since V8 rejects code that was compiled under other flags. */
const cachePathOf = (path: string) => `${path}.${basename(process.argv[1] ?? "", ".js")}.compiled`;

export function keepCompiledCode(): void {
  const loaders = (Module as unknown as { _extensions: { ".js": Loader } })._extensions;
  const loadAsUsual = loaders[".js"];
  const unsaved = new Map<string, Script>();

  loaders[".js"] = (module, path) => {
    if (dirname(path) !== __dirname) {
      loadAsUsual(module, path);
      return;
    }
    const cachedData = readCompiled(path);
    const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(path, "utf8")}\n})`;
    const script = new Script(source, { filename: path, cachedData });
    if (!cachedData || script.cachedDataRejected) {
      unsaved.set(path, script);
    }
    const run = script.runInThisContext() as (...scope: unknown[]) => void;
    run(module.exports, module.require.bind(module), module, path, __dirname);
  };
  process.once("exit", () => saveCompiled(unsaved));
}

function readCompiled(path: string): Buffer | undefined {
  try {
    const bytes = readFileSync(cachePathOf(path));
    const code = bytes.subarray(CHECKSUM_BYTES);
    return checksumOf(code).equals(bytes.subarray(0, CHECKSUM_BYTES)) ? code : undefined;
  } catch {
    return undefined;
  }
}

function saveCompiled(scripts: Map<string, Script>): void {
  try {
    accessSync(__dirname, constants.W_OK);
    for (const [path, script] of scripts) {
      const code = script.createCachedData();
      writeAtomically(cachePathOf(path), Buffer.concat([checksumOf(code), code]), { fsync: false });
    }
  } catch {
    // An installation that cannot be written to compiles at each start.
  }
}
