import { literalAnswer, readPrompt } from "./literal-model";

type CallTool = (name: string, input?: object) => Promise<any>;

/** Plays the agent of a delegated review: reads each page, and answers each piece of work until there is a result. */
export async function playAgent(
  call: CallTool,
  alter: (answer: any, work: string) => unknown = (answer) => answer,
  input = {},
) {
  let step = await call("delegate_review", input);
  let text = "";
  const pages: string[] = [];
  while (!step.structuredContent) {
    pages.push(step.content[0].text);
    const [, page, work, schema] = /^([^]*)\n\nNow call \w+ with work (\d+) .*\n?(.*)$/.exec(pages.at(-1)!)!;
    text += page;
    const reply = schema ? alter(literalAnswer(readPrompt(text, JSON.parse(schema))), text) : undefined;
    text = schema ? "" : text;
    step = await call("submit_verdicts", { work: Number(work), reply });
  }
  return { result: step.structuredContent, pages };
}
