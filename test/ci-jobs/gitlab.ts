// Runs the script of the GitLab job in a shell, as a runner does. Loopback servers stand in for GitLab and the release.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createReadStream, existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, join } from "node:path";
import { parse } from "yaml";
import { gitlabJob } from "../../src/core/ci-job/templates";
import { run } from "../support/cli";
import { GitLabServer } from "../support/forges/gitlab-server";
import { useModel, type ModelServer } from "../support/model-server";
import { tempFolder } from "../support/repo";
import { checkOut, copyOfSource, RELEASE, repoWithRequest } from "./project";

describe("the GitLab job", () => {
  const { script, cache } = parse(gitlabJob(RELEASE)).kanzaki;
  const ran = join(tempFolder(), "ran");
  let model: ModelServer;
  let forge: GitLabServer;
  let tarball: string;
  const release = createServer((_, response) => createReadStream(tarball).pipe(response));

  useModel((started) => (model = started));
  before(async () => {
    const cwd = copyOfSource();
    tarball = join(cwd, execFileSync("npm", ["pack", "--silent"], { cwd, encoding: "utf8" }).trim());
    forge = await new GitLabServer(repoWithRequest(ran)).start();
    await once(release.listen(0, "127.0.0.1"), "listening");
  });
  after(() => {
    release.close();
    forge.stop();
  });

  async function runJob(kept?: string) {
    const [checkout, prefix] = [checkOut(forge.repo, "feature"), tempFolder()];
    const cached = checkout.path(cache.paths[0]);
    if (kept) await cp(kept, cached, { recursive: true });
    const origin = `http://127.0.0.1:${(release.address() as AddressInfo).port}`;
    const env = {
      ...forge.env,
      ...model.env,
      PATH: join(prefix, "bin") + delimiter + process.env.PATH,
      npm_config_prefix: prefix,
      npm_config_registry: origin,
      npm_config_update_notifier: "false",
    };
    const lines = script.join("\n").replace("https://github.com", origin);
    const { code, stdout, stderr } = await run(checkout, ["bash", "-ec", lines], { env });
    return { code, log: stdout + stderr, cached };
  }

  it("fails by the base's rules, and repeats nothing when it is run again", async () => {
    const first = await runJob();
    const posted = await forge.read();
    assert.deepEqual([first.code, posted.comments.length, posted.threads.length], [1, 1, 2], first.log);

    model.requests = [];
    const second = await runJob(first.cached);
    assert.deepEqual([second.code, model.requests.length, await forge.read()], [1, 0, posted], second.log);
    assert.ok(!existsSync(ran));
  });
});
