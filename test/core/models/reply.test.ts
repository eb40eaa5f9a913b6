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
      `[THINK]if (x) { y } and {"open: ${draft}[/THINK]${json}`,
      `<thought>${draft}</thought>${json}`,
      `<seed:think>${draft}</seed:think><think>${draft}</think>${json}`,
      `<think type="deep">${draft}</think>${json}`,
      `<|begin_of_thought|>${draft}<|end_of_thought|>${json}`,
      `<|START_THINKING|>${draft}<|END_THINKING|>${json}`,
      `Here is my answer: ${json} In short, answer: final.`,
      `◁think▷${draft}◁/think▷${json}`,
      `<|channel|>analysis<|message|>${draft}<|end|><|start|>assistant<|channel|>final<|message|>${json}`,
      `The code has { y } and {"port": 80}. ${json} See {z} and {"port": 81}.`,
      `${json}\nOnce more: { "answer": "final" }`,
    ]) {
      assert.equal(read(text), "final", text);
    }
  });

  it("leaves a tag inside the JSON alone", () => {
    assert.equal(read('{"answer":"</think>"}'), "</think>");
    assert.equal(read('<think>Hm.</think>So: {"answer":"} [/THINK] \\" <think>"}'), '} [/THINK] " <think>');
  });

  it("takes no draft in place of an answer that is cut, broken, missing or different", () => {
    const [draft, final] = ['{"answer":"draft"}', '{"answer":"final","more":[{"answer":"inner"}]}'];
    for (const before of ["", `[THINK]${draft}[/THINK]`, `\`\`\`json\n${draft}\n\`\`\`\nBetter: `]) {
      for (let length = 1; length < final.length; length++) {
        assert.equal(read(before + final.slice(0, length)), undefined, before + final.slice(0, length));
      }
    }
    for (const text of [`${draft} ${final}`, `${draft} {"answer":1,}`, `${draft}</think>Sorry.`, `[THINK]${draft}`]) {
      assert.equal(read(text), undefined, text);
    }
  });

  it("takes no draft that is followed by another attempt in any form, or by the start of one", () => {
    for (const after of [
      '{"note":"better","answer":"final"}',
      '{"result":{"answer":"final"}}',
      "{answer: 'final'}",
      "{'answer': 'final'}",
      '{"note":"bet',
      "No, it should be:",
      "No.\n```json\n",
      ",",
      "<think>But wait",
    ]) {
      assert.equal(read(`{"answer":"draft"} ${after}`), undefined, after);
    }
  });

  it("loses no part of a list to a repeated key or to a bracket that closes too soon", () => {
    const shape = z.object({ list: z.array(z.object({ faults: z.array(z.string()) })) });
    for (const text of [
      '{"list":[{"faults":["one"]}],"list":[]}',
      '{"list":[{"faults":["one"],"faults":[]}]}',
      '{"list":[{"faults":[]}]},{"faults":["one"]}]}',
      '{"list":[{"faults":[]}]},"faults":["one"]}',
    ]) {
      assert.equal(readReply(text, shape), undefined, text);
    }
    const whole = { list: [{ faults: ['"faults": []', '\\":'] }, { faults: [] }] };
    assert.deepEqual(readReply(JSON.stringify(whole, null, 2), shape), whole);
  });

  it("takes nothing from prose, half an object or unfinished thinking", () => {
    const thinking = ["<think>", '<think type="deep">', "<|begin_of_thought|>", "<|START_THINKING|>"];
    for (const text of ["Fine.", "{}", '{"answer":"fi', ...thinking.map((mark) => `${mark}{"answer":"draft"}`)]) {
      assert.equal(read(text), undefined, text);
    }
  });
});
