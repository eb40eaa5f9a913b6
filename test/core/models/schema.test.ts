import assert from "node:assert/strict";
import * as z from "zod/mini";
import { readReply } from "../../../src/core/models/reply";
import { strictSchemaOf } from "../../../src/core/models/schema";

describe("the schema of a reply", () => {
  const item = z.object({
    pattern: z.nullable(z.string()),
    text: z.string().check(z.regex(/\S/), z.maxLength(9)),
    line: z.catch(z.int(), 0),
    kind: z.literal("file"),
  });
  const shape = z.object({ items: z.nullable(z.array(item).check(z.minLength(1))) });

  it("has only what every server accepts, at any depth", () => {
    const closed = (properties: object) => ({
      type: "object",
      properties,
      required: Object.keys(properties),
      additionalProperties: false,
    });
    const items = closed({
      pattern: { anyOf: [{ type: "string" }, { type: "null" }] },
      text: { type: "string" },
      line: { type: "integer" },
      kind: { type: "string", enum: ["file"] },
    });
    assert.deepEqual(strictSchemaOf(shape), closed({ items: { anyOf: [{ type: "array", items }, { type: "null" }] } }));
  });

  it("leaves the other checks to the reading of the reply", () => {
    const reply = (text: string) => JSON.stringify({ items: [{ pattern: null, text, line: 1, kind: "file" }] });
    assert.ok(readReply(reply("a"), shape));
    assert.equal(readReply(reply(" "), shape), undefined);
  });
});
