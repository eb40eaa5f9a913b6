import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { contributes } from "../../package.json";

const read = (path: string) => readFileSync(join(__dirname, "../..", path), "utf8");
const settings = Object.entries<any>(contributes.configuration.properties);

describe("the manifest", () => {
  it("has a text for each of its keys, and no other", () => {
    const used = new Set(read("package.json").match(/(?<="%)[\w.-]+(?=%")/g));
    assert.deepEqual([...used].sort(), Object.keys(JSON.parse(read("package.nls.json"))).sort());
  });

  it("has only settings that the manual describes", () => {
    const manual = read("docs/editor.md");
    assert.deepEqual(
      settings.map(([name]) => name).filter((name) => !manual.includes(`\`${name}\``)),
      [],
    );
  });

  // When such a key changes, VS Code redraws rows that are gone, and logs a TreeError.
  it("chooses a row's menu by the row alone", () => {
    const conditions = contributes.menus["view/item/context"].flatMap(({ when }) => when.split(" && "));
    assert.deepEqual(
      conditions.filter((it) => !/^view(Item)? /.test(it)),
      [],
    );
  });

  it("lets no workspace choose the model, start a review, or send more files", () => {
    const open = settings.filter(([, { scope }]) => scope !== "machine").map(([name]) => name);
    assert.deepEqual(
      open.filter((name) => /provider|model|baseUrl|contextTokens|reviewOnStage|changedFilesOnly/.test(name)),
      [],
    );
  });
});
