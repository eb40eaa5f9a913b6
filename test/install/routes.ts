// `npm run test:install` installs the last commit by each documented route. Add `-- --grep "npm 12"` for a part.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createReadStream, readdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { installOnce } from "../editor/launch/shared-cache";
import { run } from "../support/cli";
import { installFromConda } from "../support/provide-program";
import { Repo, tempFolder } from "../support/repo";

const PROJECT = join(__dirname, "../..");

/** The oldest Node, and each later one with its own npm and the newest. npm 12 does not run on Node 20. */
const TOOLS = [
  ["20.18.1", "10"],
  ["20.18.1", "11"],
  ["22", "10"],
  ["22", "12"],
  ["24", "11"],
  ["24", "12"],
];

async function folderWith(nodeVersion: string, npmVersion: string): Promise<string> {
  const node = await installOnce(`node-${nodeVersion}`, (prefix) => installFromConda(`nodejs=${nodeVersion}`, prefix));
  const npm = await installOnce(`npm-${npmVersion}`, (prefix) =>
    execFileSync("npm", ["install", "--prefix", prefix, "--no-audit", "--no-fund", `npm@${npmVersion}`]),
  );
  const folder = tempFolder();
  symlinkSync(join(node, "bin/node"), join(folder, "node"));
  symlinkSync(join(npm, "node_modules/npm/bin/npm-cli.js"), join(folder, "npm"));
  return folder;
}

for (const [nodeVersion, npmVersion] of TOOLS) {
  describe(`Node ${nodeVersion} with npm ${npmVersion}`, () => {
    let tools: string;
    let clone: Repo;
    let prefix: string;

    async function succeed(repo: Repo, ...command: string[]): Promise<string> {
      // The user's own registry and download cache, but not the settings of the npm that runs this test.
      const inherited = Object.entries(process.env).filter(([name]) => !/^npm_(?!config_registry)/.test(name));
      const PATH = [join(prefix, "bin"), tools, process.env.PATH].join(delimiter);
      const env = { ...Object.fromEntries(inherited), HOME: homedir(), PATH, npm_config_prefix: prefix };
      const { code, stdout, stderr } = await run(repo, command, { env });
      assert.equal(code, 0, stdout + stderr);
      return stdout;
    }

    async function assertInstalls(...args: string[]): Promise<void> {
      await succeed(clone, "npm", "install", "--global", ...args);
      const repo = Repo.with("- [ ] @forbid(/BAD/) Nothing bad\n").stage({ "a.js": "BAD\n" });
      assert.match(await succeed(repo, join(prefix, "bin/kanzaki"), "check", "--no-block"), /^a\.js:1 +error/);
      assert.match(await succeed(repo, join(prefix, "bin/kizu"), "--version"), /\d/);
    }

    const packed = (extension: string) => clone.path(readdirSync(clone.root).find((it) => it.endsWith(extension))!);

    before(async () => {
      [tools, clone, prefix] = [await folderWith(nodeVersion, npmVersion), new Repo(), tempFolder()];
      execFileSync("git", ["clone", "--quiet", PROJECT, clone.root]);
      assert.ok((await succeed(clone, "node", "--version")).startsWith(`v${nodeVersion}`));
      assert.ok((await succeed(clone, "npm", "--version")).startsWith(`${npmVersion}.`));
      await succeed(clone, "npm", "start");
      await succeed(clone, "npm", "pack");
    });
    beforeEach(() => void (prefix = tempFolder()));

    it("installs from a clone", () => assertInstalls("."));
    it("installs from a tarball", () => assertInstalls(packed(".tgz")));
    it("installs from a git URL", () => assertInstalls("--allow-git=all", `git+file://${clone.root}`));
    it("installs as pre-commit does", () =>
      assertInstalls("--allow-git=root", "--install-links", `git+file://${clone.root}`));

    it("installs from a tarball's URL", async () => {
      const server = createServer((_, response) => createReadStream(packed(".tgz")).pipe(response));
      await once(server.listen(0, "127.0.0.1"), "listening");
      const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/kanzaki.tgz`;
      await assertInstalls("--allow-remote=all", url).finally(() => server.close());
    });

    it("packages the extension", async () => {
      assert.match(await succeed(clone, "npm", "run", "package"), /Packaged: .*\.vsix/);
    });
  });
}
