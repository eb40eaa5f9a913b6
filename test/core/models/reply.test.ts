import assert from "node:assert/strict";
import * as z from "zod/mini";
import { readReply } from "../../../src/core/models/reply";

describe("reading a reply", () => {
  const read = (text: string) => readReply(text, z.object({ answer: z.string() }))?.answer;

  it("finds the JSON wherever a local model puts it", () => {
    const json = '{"answer":"final"}';
    const draft = '{"answer":"draft"}';
    for (const text of [
      json,
      `\`\`\`json\n${json}\n\`\`\``,
      `Use {braces}:\r\n\`\`\`\r\n${json}\r\n\`\`\`\r\nDone.`,
      `<think>${draft}</think>\n${json}`,
      `${draft}</think>Here it is: ${json}.`,
    ]) {
      assert.equal(read(text), "final", text);
    }
  });

  it("leaves a tag inside the JSON alone", () => {
    assert.equal(read('{"answer":"</think>"}'), "</think>");
  });

  it("takes nothing from prose, half an object or unfinished thinking", () => {
    for (const text of ["Fine.", "{}", '{"answer":"fi', '<think>{"answer":"draft"}']) {
      assert.equal(read(text), undefined, text);
    }
  });
});
