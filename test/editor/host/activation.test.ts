import assert from "node:assert/strict";
import * as vscode from "vscode";
import { name, publisher } from "../../../package.json";

describe("the extension", () => {
  it("activates", async () => {
    const extension = vscode.extensions.getExtension(`${publisher}.${name}`);
    assert.ok(extension, "VS Code did not load the extension.");

    await extension.activate();

    assert.equal(extension.isActive, true);
  });
});
