// What the editor's estimate adds to a review of an ordinary change, with a model that answers at once.
import { loadavg } from "node:os";
import { openProject } from "../../src/core/git/repository";
import { connect } from "../../src/core/models/connect";
import { resolveEndpoint } from "../../src/core/models/endpoint";
import { reviewUnlessLarge } from "../../src/core/review/run/confirm-large-review";
import { review } from "../../src/core/review/review";
import { ModelServer } from "../../test/support/model-server";
import { filler, Repo } from "../../test/support/repo";

const FILES = 20;
const ROUNDS = 9;

async function main(): Promise<void> {
  const server = await ModelServer.start();
  const files = Array.from({ length: FILES }, (_, index) => [`${index}.txt`, `${filler(60)}${index}\n`]);
  const repo = Repo.with("- [ ] No `alpha`\n- [ ] No `beta`\n").stage(Object.fromEntries(files));
  const options = {
    project: await openProject(repo.root, { env: repo.env }),
    source: { kind: "staged" } as const,
    model: connect(resolveEndpoint({}, server.env)!),
    cache: false,
  };

  const plain: number[] = [];
  const estimated: number[] = [];
  while (plain.length < ROUNDS) {
    plain.push((await review(options)).usage.seconds);
    estimated.push((await reviewUnlessLarge({ ...options, holdAbove: Infinity, onHeld() {} })).usage.seconds);
  }
  server.stop();

  const median = (seconds: number[]) => Math.round(seconds.sort((a, b) => a - b)[ROUNDS >> 1]! * 1000);
  console.log(
    `${FILES} files, median of ${ROUNDS}: ${median(plain)} ms, and ${median(estimated)} ms with the estimate`,
  );
  console.log(`Load average: ${loadavg()[0]!.toFixed(1)}`);
}

void main();
