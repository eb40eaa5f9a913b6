import assert from "node:assert/strict";
import { TruncationGuard } from "../../../src/core/models/truncation";

describe("a round count of tokens", () => {
  /** Sends prompts of these sizes to a server that reads one token for each character, up to its window. */
  async function requestsFor(sizes: number[], window: number) {
    const guard = new TruncationGuard();
    let requests = 0;
    const server = async ({ user }: any) => {
      requests++;
      return { text: "", inputTokens: Math.min(user.length, window), outputTokens: 0 };
    };
    for (const size of sizes) {
      await guard.ask(server, { system: "", user: "a".repeat(size) } as any, "localhost");
    }
    return requests;
  }

  it("is tested with one more request, unless a longer prompt was read", async () => {
    assert.deepEqual([await requestsFor([4096], 8192), await requestsFor([5100, 4096], 8192)], [2, 2]);
  });

  it("is an overflow when it is the window", async () => {
    await assert.rejects(requestsFor([3100, 4200], 4096), /read only 4096 tokens/);
  });
});
