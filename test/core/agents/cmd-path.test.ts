import assert from "node:assert/strict";
import { cmdPath } from "../../../src/core/agents/install/cmd-path";

describe("a path in a .cmd launcher", () => {
  it("holds no user's name, whatever the case of its drive", () => {
    assert.equal(cmdPath("c:\\Users\\山田\\.vscode\\kizu.js", "C:\\Users\\山田"), "%USERPROFILE%\\.vscode\\kizu.js");
    assert.equal(cmdPath("C:\\Users\\100%\\5%.js", "C:\\Users\\100%\\"), "%USERPROFILE%\\5%%.js");
  });

  it("is kept whole outside the user's folder", () => {
    for (const userProfile of ["C:\\Users\\Jo", undefined]) {
      assert.equal(cmdPath("C:\\Users\\Joe\\5%.js", userProfile), "C:\\Users\\Joe\\5%%.js");
    }
  });
});
