import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { installCommitHook } from "../../../src/core/commit-hook/install";
import { ManualStep } from "../../../src/core/system/manual-step";
import { REVIEW_COMMAND } from "../../../src/core/commit-hook/script";
import { openProject, requireRepository } from "../../../src/core/git/repository";
import { kanzaki, run } from "../../support/cli";
import { provideProgram } from "../../support/provide-program";
import { Repo } from "../../support/repo";
import { needsUnix } from "../../support/unix";
import { assertBothRun, HOOK, hooked, OLD_BLOCK, OLD_WRAPPER, project, writeScripts } from "./commits";

const LEFTHOOK = "pre-commit:\n  commands:\n    other:\n      run: touch ran\n";
const REPOS = `repos:
-   repo: local
    hooks:
    -   { id: other, name: other, entry: touch ran, language: system, pass_filenames: false }
`;
const REPOS_TOML = `[[repos]]
repo = "local"
hooks = [{ id = "other", name = "other", entry = "touch ran", language = "system", pass_filenames = false }]
`;

async function install(repo: Repo): Promise<Repo> {
  await installCommitHook(requireRepository(await openProject(repo.root, { env: repo.env })), ["kanzaki"]);
  return repo;
}

/** A download is moved once it is complete, so the first line of pre-commit's script names a Python that is gone. */
function commandFor(program: string): string[] {
  const python = join(program, "../python");
  return program.endsWith("pre-commit") && existsSync(python) ? [python, program] : [program];
}

describe("kanzaki init --hook, beside a real hook manager", () => {
  const cases: [program: string, file: string, text: string, isInstalled: boolean][] = [
    ["lefthook", "lefthook.yml", LEFTHOOK, false],
    ["lefthook", "lefthook.toml", '[pre-commit.commands.other]\nrun = "touch ran"\n', true],
    ["lefthook", ".lefthook.json", '{"pre-commit": {"jobs": [{"run": "touch ran"}]}}', true],
    ["pre-commit", ".pre-commit-config.yaml", REPOS, true],
  ];
  for (const [name, file, text, isInstalled] of cases) {
    it(`outlasts ${name}'s ${isInstalled ? "next" : "first"} install, with ${file}`, async function () {
      this.timeout(300_000);
      const program = (await provideProgram(name)) ?? this.skip();
      const repo = project({ [file]: text });
      const installManager = async () =>
        assert.equal((await run(repo, [...commandFor(program), "install", "-f"])).code, 0);

      await (isInstalled && installManager());
      await hooked(repo);
      await installManager();
      await assertBothRun(repo, { LEFTHOOK_BIN: program });
    });
  }
});

describe("a hook manager's settings", () => {
  const texts = {
    "commands and other hooks": `# Ours\n${LEFTHOOK}\n# Theirs\npre-push:\n  jobs: [{ run: a }]\n`,
    "jobs only": "pre-commit:\n  jobs:\n    - run: a # why\n",
    "a script at the end": "pre-commit:\n  commands:\n    other:\n      run: |\n        a\n        b\n\nrc: x\n",
    "the review in another hook": "pre-push:\n  commands: { a: { run: kanzaki check } }\n",
    "only comments": "# pre-commit:\n#   commands:\n",
    "wide indentation and no last line end": LEFTHOOK.replaceAll("  ", "    ").trimEnd(),
    "a BOM and CRLF": `\uFEFF${LEFTHOOK.replaceAll("\n", "\r\n")}`,
  };
  for (const [name, text] of Object.entries(texts)) {
    it(`gain the review once, and keep all else, with ${name}`, async () => {
      const extended = (await install(await install(Repo.empty().write({ ".lefthook.yml": text })))).read(
        ".lefthook.yml",
      );
      const expected = parse(text) ?? {};
      ((expected["pre-commit"] ??= {}).commands ??= {}).kanzaki = { run: REVIEW_COMMAND };
      assert.deepEqual(parse(extended), expected);
      assert.ok(text.split(/\r?\n/).every((line) => extended.includes(line)));
      assert.equal(/[^\r]\n/.test(extended), !text.includes("\r"));
    });
  }

  const first = JSON.stringify(`${REVIEW_COMMAND} || exit; a`);
  const edits: [file: string, before: string, after: string][] = [
    [
      "package.json",
      '{\n\t"simple-git-hooks": { "pre-commit": "a" }\n}',
      `{\n\t"simple-git-hooks": { "pre-commit": ${first} }\n}`,
    ],
    ["package.json", '{"husky":{"hooks":{"pre-commit":"a"}}}', `{"husky":{"hooks":{"pre-commit":${first}}}}`],
    ["package.json", '{"devDependencies":{"husky":"9"}}', '{"devDependencies":{"husky":"9"}}'],
    [".huskyrc", "hooks:\n  pre-commit: a # why\n", `hooks:\n  pre-commit: ${first} # why\n`],
    [".huskyrc.yml", "hooks: {pre-push: a}", `hooks: {pre-push: a, "pre-commit":${JSON.stringify(REVIEW_COMMAND)}}`],
    [".pre-commit-config.yaml", "repos: [{hooks: [{id: kanzaki}]}]", "repos: [{hooks: [{id: kanzaki}]}]"],
    [
      "lefthook.yml",
      'pre-commit:\n  commands:\n    kanzaki:\n      run: PATH="node_modules/.bin:$PATH" kanzaki check\n',
      `pre-commit:\n  commands:\n    kanzaki:\n      run: ${REVIEW_COMMAND}\n`,
    ],
  ];
  for (const [file, before, after] of edits) {
    it(`change as little as they must, from ${JSON.stringify(before)}`, async () => {
      assert.equal((await install(await install(Repo.empty().write({ [file]: before })))).read(file), after);
    });
  }

  it("gain a table in prek's TOML", async () => {
    const extended = (await install(await install(Repo.empty().write({ "prek.toml": REPOS_TOML })))).read("prek.toml");
    assert.ok(extended.startsWith(REPOS_TOML));
    assert.match(
      extended.slice(REPOS_TOML.length),
      /^\n\[\[repos\]\]\nrepo = "local"\nhooks = \[\{ id = "kanzaki", .*\}\]\n$/,
    );
  });

  const refused = {
    "lefthook.yml": "pre-commit: *other\n",
    "lefthook.toml": "pre-commit = { parallel = true }\n",
    "lefthook.json": "{",
    ".simple-git-hooks.js": 'module.exports = { "pre-commit": "a" };\n',
  };
  for (const [file, text] of Object.entries(refused)) {
    it(`are left alone, with the lines to add, when ${file} cannot take them`, async () => {
      const repo = Repo.empty().write({ [file]: text });
      await assert.rejects(install(repo), (error) => error instanceof ManualStep && /kanzaki check/.test(error.lines));
      assert.equal(repo.read(file), text);
    });
  }

  it("are not staged along with the user's own edits", async function () {
    needsUnix(this, "links");
    const repo = project({ ".pre-commit-config.yaml": REPOS }).write({ ".pre-commit-config.yaml": `# Mine\n${REPOS}` });
    assert.match((await kanzaki(repo, ["init", "--hook"])).stdout, /^Stage \.pre-commit-config\.yaml/m);
    assert.equal(repo.git("diff", "--cached"), "");
  });
});

describe("a hook that a manager wrote", () => {
  before(function () {
    needsUnix(this, "links");
  });

  it("loses the lines of version 0.1.0, once the settings that it names have the review", async () => {
    const rest = "# File generated by pre-commit\nARGS=(hook-impl --config=ci/hooks.yaml)\n";
    const repo = writeScripts(project({ "ci/hooks.yaml": REPOS }), { [HOOK]: `#!/bin/sh\n${OLD_BLOCK}${rest}` });
    assert.equal((await install(repo)).read(HOOK), `#!/bin/sh\n${rest}`);
    assert.equal(parse(repo.git("show", ":ci/hooks.yaml")).repos[1].hooks[0].id, "kanzaki");
  });

  it("is put back where version 0.1.0 renamed it, and overcommit's lines are left for the user to sign", async () => {
    const theirs = "#!/usr/bin/env ruby\n# Entrypoint for Overcommit hook integration.\n";
    const repo = project({ ".overcommit.yml": "quiet: true\n" });
    writeScripts(repo, { [HOOK]: OLD_WRAPPER, [`${HOOK}.before-kanzaki`]: theirs });
    const { code, stderr } = await kanzaki(repo, ["init", "--hook"]);
    assert.deepEqual([code, repo.read(HOOK)], [1, theirs]);
    assert.match(stderr, /overcommit --sign/);

    const lines = stderr.slice(stderr.indexOf("\n\n"));
    assert.deepEqual(parse(lines).PreCommit.Kanzaki.command, ["sh", "-c", REVIEW_COMMAND]);
    assert.equal((await install(repo.write({ ".overcommit.yml": lines }))).read(HOOK), theirs);
  });

  it("is left alone when its tool is not known", async () => {
    const theirs = "#!/bin/sh\n# Generated by some tool\nsome-tool\n";
    const repo = writeScripts(project(), { [HOOK]: theirs });
    await assert.rejects(install(repo), { lines: REVIEW_COMMAND });
    assert.equal(repo.read(HOOK), theirs);
  });
});
