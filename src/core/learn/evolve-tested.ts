import type { ExampleOptions } from "../rule-tests/test-examples";
import type { Adviser } from "./adviser";
import { evolve } from "./evolve";
import type { Evolution } from "./evolve-prompt";
import type { Guidance } from "./guidance";
import { vet, type Vetted } from "./vet";

/** The rules that fail their tests go back to the model once, with what was wrong. */
export async function evolveTested(
  evolution: Evolution,
  guidance: Guidance,
  adviser: Adviser,
  options: ExampleOptions,
) {
  const attempt = async (given: Evolution) =>
    given.complaints.length > 0 ? vet(await evolve(given, adviser), guidance, options) : [];
  const isSound = ({ faults }: Vetted) => faults.length === 0;
  const isAmong = (others: Vetted[], { guideline }: Vetted) =>
    others.some((it) => it.guideline.text === guideline.text);

  const first = await attempt(evolution);
  const passed = first.filter(isSound);
  const failed = first.filter((vetted) => !isSound(vetted));
  const taken = new Set(passed.flatMap(({ guideline }) => guideline.replaces));
  const retried = await attempt({
    complaints: [...new Set(failed.flatMap(({ guideline }) => guideline.answers))],
    entries: evolution.entries.filter((entry) => !taken.has(entry)),
    room: failed.length,
    feedback: failed.map(({ guideline: { text, pattern, globs, examples }, faults }) =>
      JSON.stringify({ text, pattern, globs, examples, faults }),
    ),
  });

  // The model may repeat a rule that passed, and leave out one that did not.
  const second = retried.filter((vetted) => !isAmong(passed, vetted));
  const givenUp = second.length < failed.length ? failed.filter((vetted) => !isAmong(second, vetted)) : [];
  return {
    passed: [...passed, ...second.filter(isSound)],
    withheld: [...givenUp, ...second.filter((vetted) => !isSound(vetted))],
  };
}
