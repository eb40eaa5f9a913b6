import assert from "node:assert/strict";
import { chmodSync, readdirSync, symlinkSync } from "node:fs";
import { removeTree } from "../../../src/core/system/remove-tree";
import { Repo } from "../../support/repo";
import { needsUnix } from "../../support/unix";

describe("removeTree", () => {
  it("removes folders, files and read-only files under any name, and accepts a missing path", () => {
    const folder = new Repo().write({ "山田/設計/a.思": "", "山田/object": "", file: "", kept: "" });
    chmodSync(folder.path("山田/object"), 0o444);
    ["山田", "file", "missing", "kept/below"].forEach((path) => removeTree(folder.path(path)));
    assert.deepEqual(readdirSync(folder.root), ["kept"]);
  });

  it("removes a link, and not what it leads to", function () {
    needsUnix(this, "links");
    const folder = new Repo().write({ "kept/a": "", "gone/a": "" });
    symlinkSync(folder.path("kept"), folder.path("gone/link"));
    symlinkSync(folder.path("kept"), folder.path("link"));
    symlinkSync("nowhere", folder.path("broken"));
    ["gone", "link", "broken"].forEach((path) => removeTree(folder.path(path)));
    assert.deepEqual(readdirSync(folder.root, { recursive: true }), ["kept", "kept/a"]);
  });
});
