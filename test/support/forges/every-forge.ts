// The tests that each forge must pass.
import assert from "node:assert/strict";
import { useModel, type ModelServer } from "../model-server";
import { filler, type Repo } from "../repo";
import { repoWithFeature, runJob, type TestForge } from "./test-forge";

export const RULES = "- [ ] No `alpha`\n- [ ] @forbid(/debugger/) No breakpoint\n";
export const UP_TO_DATE = "The pull request is up to date.";

/** Twenty lines, of which these are replaced. */
export function fileWith(lines: Record<number, string>): string {
  return filler(20).replace(/^const line(\d+) .*/gm, (line, number) => lines[number] ?? line);
}

interface Traits {
  canResolve: boolean;
  /** The fence of a suggestion that replaces one line. */
  suggestion: string;
}

export function itPublishes(open: (repo: Repo) => Promise<TestForge>, { canResolve, suggestion }: Traits): void {
  let model: ModelServer;
  useModel((started) => (model = started));

  it("takes a request through findings, a rerun, a fix, a waiver and a rebase", async () => {
    const edit = { line: 3, original: ["alpha();"], replacement: ["ALPHA();"] };
    model.on("edits", (_, { prompt }) => ({ edits: prompt.includes("Line 3:") ? [edit] : [] }));
    const change = { "a.js": fileWith({ 3: "alpha();", 15: "debugger;" }) };
    const forge = await open(repoWithFeature(RULES, { "a.js": fileWith({}) }, change));
    const { repo } = forge;

    const first = await runJob(forge, model, { suggests: true });
    assert.deepEqual([first.conclusion, first.problems], ["failed", []]);
    const posted = await forge.read();
    const [alpha, breakpoint] = posted.threads;
    assert.deepEqual(
      posted.threads.map(({ path, line }) => `${path}:${line}`),
      ["a.js:3", "a.js:15"],
    );
    assert.ok(alpha.body.includes(`\`\`\`${suggestion}ALPHA();\n\`\`\``), alpha.body);
    assert.match(posted.comments.join(), /Kanzaki: Failed[^]*\[`a.js:3`\]\(<http/);

    await forge.reply("reader", breakpoint, "/kanzaki dismiss I want it merged");
    assert.equal((await runJob(forge, model, { suggests: true })).report, UP_TO_DATE);
    assert.deepEqual(await forge.read(), posted);

    repo.commit({
      "a.js": `// A new first line\n${fileWith({ 3: "ALPHA();", 15: "debugger;" })}`,
      "b c&d.js": "alpha;\n",
    });
    await forge.push();
    assert.equal((await runJob(forge, model)).report, "Published the summary, 1 new thread, 1 closed thread.");
    const [fixed, untouched, added] = (await forge.read()).threads;
    assert.match(fixed.body, /\*\*Fixed\*\* as of/);
    assert.deepEqual([fixed.isResolved, untouched, added.path], [canResolve, breakpoint, "b c&d.js"]);

    await forge.reply("writer", breakpoint, "/kanzaki dismiss It is a debugging aid");
    await forge.comment("writer", `/kanzaki dismiss ${/`(\w{8})`/.exec(added.body)![1]} The name is fine`);
    assert.equal((await runJob(forge, model)).conclusion, "passed");
    const waived = await forge.read();
    assert.match(waived.comments.join(), /Kanzaki: Passed[^]*It is a debugging aid \(waived by writer\)/);
    assert.deepEqual(
      waived.threads.map(({ isResolved }) => isResolved),
      [canResolve, canResolve, canResolve],
    );

    repo.git("switch", "--quiet", "main");
    repo.commit({ "a.js": `${fileWith({})}// A new last line\n` }).git("rebase", "--quiet", "main", "feature");
    await forge.push();
    assert.equal((await runJob(forge, model)).conclusion, "passed");
    const rebased = await forge.read();
    assert.deepEqual([rebased.comments.length, rebased.threads], [1, waived.threads]);
  });

  it("comments on a kept line of a renamed file, and leaves a finding outside the diff to the summary", async () => {
    const old = { 2: "alpha(1);", 17: "alpha(2);" };
    const change = { "old.js": null, "new.js": fileWith({ ...old, 15: "one();\ntwo();" }) };
    const forge = await open(repoWithFeature("- [ ] @state No `alpha`\n", { "old.js": fileWith(old) }, change));

    assert.deepEqual((await runJob(forge, model)).problems, []);
    const { comments, threads } = await forge.read();
    assert.deepEqual(
      threads.map(({ path, line }) => `${path}:${line}`),
      ["new.js:18"],
    );
    assert.match(comments[0], /`new.js:2`: `alpha\(1\);`/);
    assert.equal((await runJob(forge, model)).report, UP_TO_DATE);
  });

  it("keeps apart two findings on one line", async () => {
    const forge = await open(repoWithFeature(RULES, {}, { "a.js": "debugger; alpha();\n" }));
    await runJob(forge, model);
    const { threads } = await forge.read();
    await forge.reply(
      "writer",
      threads.find(({ body }) => body.includes("No breakpoint"))!,
      "/kanzaki dismiss Meant",
    );

    const { result } = await runJob(forge, model);
    assert.deepEqual(
      [result.findings, result.dismissed].map((list) => list.map(({ rule }) => rule.text)),
      [["No `alpha`"], ["No breakpoint"]],
    );
    assert.equal((await forge.read()).threads.length, 2);
  });
}
