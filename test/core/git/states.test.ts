import assert from "node:assert/strict";
import { chmodSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openProject } from "../../../src/core/git/repository";
import { loadSetup } from "../../../src/core/setup/setup";
import { filler, Repo, tempFolder } from "../../support/repo";
import { locations, outcomes, reviewOf, skips } from "../../support/review";
import { needsUnix } from "../../support/unix";

const RULES = "- [ ] @forbid(/BAD/) Nothing bad\n";
const found = async (repo: Repo, source: any = { kind: "staged" }) =>
  locations(await reviewOf(repo, undefined, { source }));
const WORKING_TREE = { kind: "working-tree" };

describe("what is reviewed in each state of a repository", () => {
  it("reads a staged change from the index alone", async () => {
    const repo = Repo.with(RULES).stage({ "a.js": "BAD\n", "b.js": "good\n" });
    repo.write({ "a.js": "good\n", "b.js": "BAD\n" });
    assert.deepEqual(await found(repo), ["a.js:1"]);
    assert.deepEqual(await found(repo, WORKING_TREE), ["b.js:1"]);
  });

  it("blames added lines only, unless there is no diff", async () => {
    const repo = Repo.with(RULES, { "a.js": "BAD\nx\n" }).stage({ "a.js": "BAD\nx\nBAD too" });
    assert.deepEqual(await found(repo), ["a.js:3"]);
    assert.deepEqual(await found(repo, { kind: "all" }), ["a.js:1", "a.js:3"]);
  });

  it("reviews untracked files in the working tree, and no ignored ones", async () => {
    const repo = Repo.with(RULES, { ".gitignore": "out/\n" }).write({ "new/a.js": "x\nBAD\n", "out/b.js": "BAD\n" });
    assert.deepEqual(await found(repo, WORKING_TREE), ["new/a.js:2"]);
  });

  const places: Record<string, () => Repo> = {
    "before the first commit": () => Repo.empty().write({ ".kanzaki/rules.md": RULES }),
    "in a SHA-256 repository before its first commit": () => {
      const repo = new Repo();
      repo.git("init", "--quiet", "--object-format=sha256");
      return repo.write({ ".kanzaki/rules.md": RULES });
    },
    "in a linked worktree": () => {
      const linked = new Repo();
      Repo.with(RULES).git("worktree", "add", "--quiet", linked.root);
      return linked;
    },
    "in a submodule": () => {
      const outer = Repo.empty();
      outer.git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", Repo.with(RULES).root, "inner");
      return new Repo(outer.path("inner"));
    },
  };
  for (const [place, create] of Object.entries(places)) {
    it(`serves every source from a subfolder ${place}`, async () => {
      const repo = create().stage({ "src/a.js": "BAD\n" });
      const project = await openProject(repo.path("src"), { env: repo.env });
      for (const source of [
        { kind: "staged" },
        WORKING_TREE,
        { kind: "all" },
        { kind: "files", paths: ["src"] },
      ] as any) {
        assert.deepEqual(locations(await reviewOf(repo, undefined, { project, source })), ["src/a.js:1"], source.kind);
      }
    });
  }

  it("finds the root when a hook in a linked worktree has changed folder", async () => {
    const repo = places["in a linked worktree"]().stage({ "src/a.js": "BAD\n" });
    const GIT_DIR = repo.git("rev-parse", "--absolute-git-dir").trim();
    const project = await openProject(repo.path("src"), { env: { ...repo.env, GIT_DIR } });
    assert.deepEqual(locations(await reviewOf(repo, undefined, { project })), ["src/a.js:1"]);
  });

  it("matches and reports odd paths as they are typed", async () => {
    const paths = [
      "a b/c.md",
      "app/(auth)/[id]/x.md",
      process.platform === "win32" ? "q'uote.md" : 'q"uote.md',
      "x b/y.md",
      "設計/メモ.md",
    ];
    const repo = Repo.with(`## Docs (*.md)\n${RULES}`, Object.fromEntries(paths.map((path) => [path, `${path}\n`])));
    repo.stage(Object.fromEntries(paths.map((path) => [path, `${path}\nBAD\n`])));
    assert.deepEqual(
      await found(repo),
      paths.map((path) => `${path}:2`),
    );
    assert.deepEqual(
      await found(repo, WORKING_TREE),
      paths.map((path) => `${path}:2`),
    );
  });

  it("is not swayed by the user's diff settings", async () => {
    const repo = Repo.with(RULES, { "src/a.js": `BAD\n\n${filler(5)}`, ".gitattributes": "*.js diff=upper\n" });
    const settings = {
      "diff.noprefix": "true",
      "diff.mnemonicPrefix": "true",
      "diff.external": "false",
      "diff.relative": "true",
      "diff.suppressBlankEmpty": "true",
      "diff.upper.textconv": "true",
      "color.diff": "always",
      "color.ui": "always",
    };
    Object.entries(settings).forEach(([key, value]) => repo.git("config", key, value));
    repo.stage({ "src/a.js": `BAD\n\nBAD\n${filler(5)}` });
    assert.deepEqual(await found(repo), ["src/a.js:3"]);
    assert.deepEqual(await found(repo, WORKING_TREE), ["src/a.js:3"]);
  });

  it("lists renamed, deleted, mode-only and empty files truthfully", async function () {
    needsUnix(this, "file modes");
    const repo = Repo.with(RULES, { "old.js": `BAD\n${filler(9)}`, "gone.js": "BAD gone\n", "run.sh": "BAD run\n" });
    repo.git("mv", "old.js", "new.js");
    chmodSync(repo.path("run.sh"), 0o755);
    repo.stage({ "gone.js": null, "empty.js": "" }).git("update-index", "--chmod=+x", "run.sh");

    const { files, findings } = await reviewOf(repo);
    const statuses = files.map(({ path, status }) => `${path} ${status}`);
    assert.deepEqual(statuses, ["empty.js added", "gone.js deleted", "new.js renamed", "run.sh modified"]);
    assert.deepEqual(findings, []);
  });

  it("never reads through a symbolic link", async function () {
    needsUnix(this, "links");
    const outside = new Repo().write({ "secret.js": "BAD\n" });
    const repo = Repo.with(RULES);
    symlinkSync(outside.path("secret.js"), repo.path("link.js"));
    symlinkSync(outside.root, repo.path("folder"));
    repo.git("add", "--all");

    for (const source of [
      { kind: "staged" },
      WORKING_TREE,
      { kind: "all" },
      { kind: "files", paths: ["link.js", "folder/secret.js"] },
    ] as any) {
      const result = await reviewOf(repo, undefined, { source });
      assert.deepEqual(result.findings, []);
      assert.equal(skips(result)["link.js"], "symlink");
    }
  });

  it("reviews a file that replaces a link as all new", async function () {
    needsUnix(this, "links");
    const repo = Repo.with(RULES);
    symlinkSync("BAD", repo.path("a.js"));
    repo.git("add", "--all");
    repo.commit({ "b.js": "" }).write({ "a.js": null }).stage({ "a.js": "BAD" });
    assert.deepEqual(await found(repo), ["a.js:1"]);
  });

  it("reads each kind of range as git diff does", async () => {
    const repo = Repo.with(RULES, { "shared.js": "BAD\n" });
    repo.git("branch", "topic");
    repo.commit({ "shared.js": "fixed on main\n" }).git("checkout", "--quiet", "topic");
    repo.commit({ "topic.js": "BAD\n" }).write({ "topic.js": "edited\nBAD\n" });

    assert.deepEqual(await found(repo, { kind: "range", range: "main..topic" }), ["shared.js:1", "topic.js:1"]);
    assert.deepEqual(await found(repo, { kind: "range", range: "main...topic" }), ["topic.js:1"]);
    assert.deepEqual(await found(repo, { kind: "range", range: "HEAD~1" }), ["topic.js:2"]);
    for (const range of ["nope..HEAD", "--all", "shared.js", ""]) {
      await assert.rejects(found(repo, { kind: "range", range }), /is not a revision or range/, range);
    }
  });

  it("names a missing path, and takes one by way of a linked root", async function () {
    needsUnix(this, "links");
    const repo = Repo.with(RULES).write({ "a.js": "BAD\n" });
    await assert.rejects(
      found(repo, { kind: "files", paths: ["a.js", "src/nope.js"] }),
      /src\/nope\.js does not exist/,
    );

    const link = join(tempFolder(), "link");
    symlinkSync(repo.root, link);
    assert.deepEqual(await found(repo, { kind: "files", paths: [join(link, "a.js")] }), ["a.js:1"]);
  });

  it("reviews named files outside any repository", async () => {
    const folder = new Repo().write({ ".kanzaki/rules.md": RULES, "a.js": "BAD\n" });
    assert.deepEqual(await found(folder, { kind: "files", paths: ["a.js"] }), ["a.js:1"]);
    await assert.rejects(found(folder), /is not in a git repository/);
  });

  describe("a merge", () => {
    function merging(): Repo {
      const repo = Repo.with(RULES, { "both.js": filler(30), "clash.js": "base\n" });
      repo.git("checkout", "--quiet", "-b", "busy");
      repo.commit({ "theirs.js": "BAD\n", "both.js": `BAD theirs\n${filler(30)}`, "clash.js": "BAD theirs\n" });
      repo.git("checkout", "--quiet", "main");
      repo.commit({ "both.js": `${filler(30)}BAD ours\n`, "clash.js": "ours\n" });
      assert.throws(() => repo.git("merge", "busy"));
      return repo;
    }

    it("is reviewed only where it differs from both parents", async () => {
      const result = await reviewOf(merging().stage({ "clash.js": "ours\nBAD theirs\nBAD resolution\n" }));
      assert.deepEqual(locations(result), ["clash.js:3"]);
      assert.deepEqual(skips(result), { "both.js": "merged", "clash.js": undefined });
    });

    it("is refused while a conflict is open", async () => {
      await assert.rejects(reviewOf(merging()), /clash\.js has a merge conflict/);
    });
  });

  it("leaves the index alone, and lists no file that was only touched", async () => {
    const repo = Repo.with(RULES, { "a.js": "x\n", "logo.png": "\0" });
    ["a.js", "logo.png"].forEach((path) => utimesSync(repo.path(path), 1, 1));
    const index = () => statSync(repo.path(".git/index"), { bigint: true }).mtimeNs;
    const before = index();

    assert.deepEqual((await reviewOf(repo, undefined, { source: { kind: "working-tree" } })).files, []);
    assert.equal(index(), before);
  });

  it("reads files and rules that a sparse checkout leaves off the disk", async () => {
    const repo = Repo.with("", { "a/x.js": "", "b/.kanzaki/rules.md": RULES }).commit({ "b/y.js": "BAD\n" });
    repo.git("sparse-checkout", "set", "a", ".kanzaki");
    assert.deepEqual(await found(repo, { kind: "all" }), ["b/y.js:1"]);
    assert.deepEqual(await found(repo, { kind: "range", range: "HEAD~1..HEAD" }), ["b/y.js:1"]);
  });

  it("takes a range's attributes from its own revision", async () => {
    const repo = Repo.with(RULES).commit({ "a.js": "BAD\n" }).stage({ ".gitattributes": "*.js linguist-generated\n" });
    assert.deepEqual(await found(repo, { kind: "range", range: "HEAD~1..HEAD" }), ["a.js:1"]);
  });

  if (process.platform === "linux") {
    it("does not pass over a file whose name is not UTF-8", async () => {
      const repo = Repo.with(RULES);
      writeFileSync(Buffer.from(repo.path("café.js"), "latin1"), "BAD\n");
      assert.deepEqual(outcomes(await reviewOf(repo, undefined, { source: { kind: "working-tree" } })), [
        "not checked",
      ]);
    });
  }

  it("reviews a named folder that git ignores, and all files when a folder became a file", async () => {
    const repo = Repo.with(RULES, { ".gitignore": "out/\n", "was/a.js": "" }).write({ "out/deep/a.js": "BAD\n" });
    rmSync(repo.path("was"), { recursive: true });
    assert.deepEqual(await found(repo.write({ was: "" }), { kind: "files", paths: ["out"] }), ["out/deep/a.js:1"]);
    assert.deepEqual(await found(repo, { kind: "all" }), []);
  });

  it("blames only the edited line of a file too large for a patch", async () => {
    const text = `BAD old\n${filler(100_000)}`;
    assert.deepEqual(await found(Repo.with(RULES, { "a.txt": text }).stage({ "a.txt": `${text}BAD\n` })), [
      "a.txt:100002",
    ]);
  });

  it("understands its pathspecs in a hook that git told to take them literally", async () => {
    const repo = Repo.with(RULES, { ".env": "KANZAKI_RULES_PATH=lax.md\n" });
    assert.equal(
      (await loadSetup(repo.root, { env: { ...repo.env, GIT_LITERAL_PATHSPECS: "1" } })).customRules,
      undefined,
    );
  });

  it("says so when git is missing", async () => {
    await assert.rejects(openProject(tempFolder(), { env: { PATH: "" } }), /Git was not found/);
  });
});
