import assert from "node:assert/strict";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { hookEntries, isOurCommand } from "../../../src/core/agents/install/hook-entries";
import { ourCommands, withHooks, withoutHooks } from "../../../src/core/agents/install/settings-text";

const gap = fc.constantFrom("", " ", "\n", "\r\n\t", "\n\n    ", " // a, note ]\n", "/* }, */");

function container(open: string, items: fc.Arbitrary<string[]>, close: string) {
  return fc.tuple(items, gap, gap, gap, gap, fc.boolean()).map(([list, a, b, c, d, trails]) => {
    return open + a + list.join(`${b},${c}`) + (trails && list.length > 0 ? `${b},` : "") + d + close;
  });
}

const object = (fields: Record<string, fc.Arbitrary<string>>) =>
  container(
    "{",
    fc.record(fields, { requiredKeys: [] }).map((it) => Object.entries(it).map(([key, value]) => `"${key}": ${value}`)),
    "}",
  );
const list = container("[", fc.array(fc.constant('{"hooks": [{"command": "make lint"}]}'), { maxLength: 2 }), "]");
const settings = fc
  .tuple(
    fc.constantFrom("", "\uFEFF"),
    gap,
    object({ version: fc.constant("1"), hooks: object({ Stop: list, Other: list }), model: fc.constant('"é"') }),
    gap,
  )
  .map((parts) => parts.join(""));

describe("hooks in a settings file", () => {
  const [path, header] = ["settings.json", { version: 1 }];
  const entries = hookEntries("claude-code", ["/my tools/kizu"], "review");

  it("go in as valid JSON, and come out leaving the same bytes", () => {
    const property = fc.property(settings, (original) => {
      const { text, found } = withHooks({ path, text: original }, header, entries);
      assert.equal(ourCommands({ path, text }).length, entries.length);
      assert.equal(withoutHooks({ path, text }, header, found), original);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it("leave behind what the user has added since, even inside our own entry", () => {
    const { text, found } = withHooks({ path, text: "{}" }, header, entries);
    const edited = parse(text);
    edited.hooks.Stop[0].hooks.push({ command: "make lint" });
    assert.deepEqual(JSON.parse(withoutHooks({ path, text: JSON.stringify(edited) }, header, found)!), {
      version: 1,
      hooks: { Stop: [{ hooks: [{ command: "make lint" }] }] },
    });
  });

  it("are told from the user's own commands", () => {
    assert.ok(isOurCommand(String.raw`node '/R&D/it'\''s/kizu.js' hook-stop --review`));
    assert.ok(isOurCommand("& 'C:/Program Files/node.exe' 'C:/it''s/kizu.js' hook-log-event; exit 0"));
    assert.ok(isOurCommand(`/it"'"s/R'&'D/kizu hook-stop --fallback`));
    assert.ok(!["make && kizu hook-stop", "kizu hook-stop | tee log", "other hook-stop"].some(isOurCommand));
  });
});
