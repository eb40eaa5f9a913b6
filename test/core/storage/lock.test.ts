import assert from "node:assert/strict";
import { join } from "node:path";
import { withLock } from "../../../src/core/storage/lock";
import { tempFolder } from "../../support/repo";

describe("a lock", () => {
  it("gives a failure that is not another holder as it is", async () => {
    const failing = withLock(join(tempFolder(), "x".repeat(255)), () => assert.fail("It has no lock."));
    await assert.rejects(failing, { code: "ENAMETOOLONG" });
  });
});
