import assert from "node:assert/strict";
import { openProject } from "../../../src/core/git/repository";
import { offerProposals, type OfferHost } from "../../../src/core/learn/offer";
import { ruleEntries } from "../../../src/core/learn/rules-file";
import { readSavedComplaints } from "../../../src/core/learn/saved-complaints";
import { Repo } from "../../support/repo";

const RULES_PATH = ".kanzaki/rules.md";
const RULES = "## Code\n\n- [ ] One\n";

function proposalOf(text: string, fields = {}): any {
  const answers = [{ occurrences: [{ id: text, source: "scar" }] }];
  const guideline = { answers, replaces: [], group: "Code", globs: [], text, detail: [], examples: [], ...fields };
  return { title: text, notes: [], edits: [{ guideline, rulesPath: RULES_PATH, guidePaths: ["CLAUDE.md"] }] };
}

describe("accepting proposals", () => {
  let repo: Repo;
  beforeEach(() => (repo = Repo.with(RULES, { "CLAUDE.md": "# Guide\n" })));

  /** Accepts each. `meanwhile` runs while the first is on show. */
  async function acceptAll(proposals: any[], meanwhile: () => unknown, host: Partial<OfferHost> = {}) {
    const { repository } = await openProject(repo.root, { env: repo.env });
    const [skipped, written]: string[][] = [[], []];
    await offerProposals(repository!, proposals, {
      ask: ({ number }) => (number === 1 && meanwhile(), "accept"),
      onWritten: (changes) => written.push(changes.map(({ path }) => path).join()),
      onSkipped: (message) => skipped.push(message),
      ...host,
    });
    return { skipped, written, settled: readSavedComplaints(repository!).settled };
  }

  it("keeps what was written to the files while the diff was on show", async () => {
    const { skipped, settled } = await acceptAll([proposalOf("Two"), proposalOf("Three")], () =>
      repo.write({ [RULES_PATH]: `Newer.\n\n${RULES}`, "CLAUDE.md": "# Guide\n\nNewer.\n" }),
    );
    assert.deepEqual([skipped, settled], [[], ["Two", "Three"]]);
    assert.equal(repo.read(RULES_PATH), `Newer.\n\n${RULES}\n- [ ] Two\n\n- [ ] Three\n`);
    assert.equal(repo.read("CLAUDE.md"), "# Guide\n\nNewer.\n\n## Code\n\n- Two\n\n- Three\n");
  });

  const replaces = ruleEntries({ path: RULES_PATH, text: RULES });
  for (const [cause, first, rules, reason] of [
    ["the rule that it replaces is edited", { replaces }, "## Code\n\n- [ ] One, edited\n", /text that it replaces/],
    ["the same rule is added", {}, `${RULES}- [ ] Two\n`, /has this rule already/],
    ["a fence would swallow it", { group: "Other" }, `${RULES}\n\`\`\`\n`, /not closed/],
  ] as const) {
    it(`skips a proposal, keeps its complaints and goes on when ${cause}`, async () => {
      const proposals = [proposalOf("Two", first), proposalOf("Three")];
      const { skipped, settled } = await acceptAll(proposals, () => repo.write({ [RULES_PATH]: rules }));
      assert.match(skipped.join("\n"), new RegExp(`^Skipped "Two".*${reason.source}.*$`));
      assert.deepEqual(settled, ["Three"]);
      assert.equal(
        repo
          .read(RULES_PATH)
          .replace(/\n- \[ \] Three\n/, "")
          .trim(),
        rules.trim(),
      );
      assert.doesNotMatch(repo.read("CLAUDE.md"), /Two/);
    });
  }

  it("says which file was written when another could not be", async () => {
    const unsavedFile = (path: string) =>
      path === "CLAUDE.md" ? { text: "", write: () => Promise.reject(new Error("Read-only.")) } : undefined;
    assert.deepEqual(await acceptAll([proposalOf("Two")], () => {}, { unsavedFile }), {
      skipped: ['Skipped "Two". Read-only.'],
      written: [RULES_PATH],
      settled: [],
    });
  });
});
