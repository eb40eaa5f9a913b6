import assert from "node:assert/strict";
import { isUtf8 } from "node:buffer";
import { spawnSync } from "node:child_process";
import { tmpdir } from "node:os";
import { mkdtempSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { findScars } from "../../../../src/core/scars/comments/find";
import { placeScar } from "../../../../src/core/scars/comments/place";
import { removalEdit } from "../../../../src/core/scars/comments/rewrite";
import { LineIndex } from "../../../../src/core/text/lines";
import { applyEdit } from "../../../../src/core/text/ranges";
import { tempFolder } from "../../../support/repo";
import { JUDGES, type Judge } from "./judges";
import { SAMPLES } from "./samples";

const FILES = Number(process.env.SCAR_FILES ?? 6);
const SEED = Number(process.env.SCAR_SEED ?? 1);
const SCARS_IN_A_FILE = 20;

/** Ends a comment, or acts inside one, in one language or another. */
const HOSTILE = 'why */ --> ?> #> -} ]] \\u000a </script> coding: ascii\n\u2028 it\'s "a" `b` $(c) /* -- 日本語 \\';

interface Trial {
  name: string;
  text: string;
  lines: number[];
}

function filesIn(folder: string | undefined, extension: string): string[] {
  try {
    return readdirSync(folder as string, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder as string, entry.name);
      return entry.isDirectory() ? filesIn(path, extension) : entry.isFile() && path.endsWith(extension) ? [path] : [];
    });
  } catch {
    return [];
  }
}

function realTrials({ folders, extension }: Judge): Trial[] {
  const paths = [...folders(), process.env.SCAR_FOLDER].flatMap((folder) => filesIn(folder, extension));
  const [chosen] = fc.sample(fc.shuffledSubarray(paths.sort(), { minLength: paths.length }), {
    seed: SEED,
    numRuns: 1,
  });
  const trials: Trial[] = [];
  for (const name of chosen) {
    const bytes = trials.length < FILES && statSync(name).size < 60_000 ? readFileSync(name) : Buffer.alloc(0);
    const text = new TextDecoder().decode(bytes);
    if (isUtf8(bytes) && new LineIndex(text).count > 5) {
      const line = fc.noBias(fc.integer({ min: 1, max: new LineIndex(text).count + 1 }));
      trials.push({ name, text, lines: fc.sample(line, { seed: SEED + trials.length, numRuns: SCARS_IN_A_FILE }) });
    }
  }
  return trials;
}

/** Also checks that each scar is found again, and that resolving them all gives the text back. */
async function scar(path: string, { name, text: original, lines }: Trial) {
  let text = original;
  let [inside, above] = [0, 0];
  for (const line of lines.toSorted((a, b) => b - a)) {
    const placement = await placeScar(path, text, line, { kind: "free", text: HOSTILE });
    if (placement !== "beside") {
      text = applyEdit(text, placement.edit);
      inside++;
      above += placement.comment.line === line ? 1 : 0;
    }
  }

  const found = await findScars(path, text);
  assert.equal(found.length, inside, `${name}: a scar was lost`);
  assert.equal(
    found.reduceRight((rest, comment) => applyEdit(rest, removalEdit(rest, comment)), text),
    original,
    name,
  );
  return { text, inside, above };
}

async function seenBy({ see, extension }: Judge, texts: string[]): Promise<Map<string, string | null>> {
  const folder = tempFolder();
  const distinct = [...new Set(texts)];
  const files = distinct.map((_, index) => join(folder, `f${index}${extension}`));
  files.forEach((file, index) => writeFileSync(file, distinct[index]));
  const seen = await see(files);
  return new Map(distinct.map((text, index) => [text, seen[index]]));
}

/** Outlives the test, for whoever looks into a failure. */
function keep(text: string, extension: string): string {
  const path = join(mkdtempSync(join(tmpdir(), "scarred-")), `file${extension}`);
  writeFileSync(path, text);
  return path;
}

describe("a scar on any line leaves the program as its language's own tool sees it", function () {
  this.timeout(Math.max(120_000, FILES * 5000));
  const notes: string[] = [];
  after(() => notes.forEach((note) => console.log(`      ${note}`)));

  for (const [language, judge] of Object.entries(JUDGES)) {
    it(language, async function () {
      const skip = (why: string) => {
        notes.push(`NOT CHECKED: ${language}, because ${why}.`);
        this.skip();
      };
      if (judge.needs && spawnSync(judge.needs, ["--version"]).error) {
        skip(`${judge.needs} is not installed`);
      }

      const sample = SAMPLES[language];
      const everyLine = Array.from({ length: new LineIndex(sample).count + 1 }, (_, index) => index + 1);
      const real = realTrials(judge);
      const trials = [...everyLine.map((line) => ({ name: `sample:${line}`, text: sample, lines: [line] })), ...real];
      const scarred = [];
      for (const trial of trials) {
        scarred.push(await scar(`file${judge.extension}`, trial));
      }

      // The same comment on every line, with no care. A judge that accepts that is no judge.
      const comment = new LineIndex(scarred[0].text).all().find((line) => line.includes("@kizu"));
      const careless = sample.replace(/^/gm, () => `${comment}\n`);
      const seen = await seenBy(judge, [careless, ...[...trials, ...scarred].map(({ text }) => text)]);
      if (judge.needs && seen.get(sample) === null) {
        skip(`the ${judge.needs} here cannot read the sample`);
      }
      assert.notEqual(seen.get(sample), null);
      assert.notEqual(seen.get(careless), seen.get(sample));

      const judged = trials
        .map((trial, index) => ({ ...trial, after: scarred[index] }))
        .filter(({ text }) => seen.get(text) !== null);
      const changed = judged.filter(({ text, after }) => seen.get(after.text) !== seen.get(text));
      assert.deepEqual(
        changed.map(({ name, after }) => `${name}, scarred in ${keep(after.text, judge.extension)}`),
        [],
      );
      assert.ok(
        scarred.slice(0, everyLine.length).every(({ inside }) => inside === 1),
        "a line of the sample got no comment",
      );

      const files = judged.slice(everyLine.length);
      const sum = (key: "inside" | "above") => files.reduce((total, { after }) => total + after[key], 0);
      notes.push(
        files.length === 0
          ? `${language}: the sample only; no real file was found.`
          : `${language}: ${files.length} real files, ${files.length * SCARS_IN_A_FILE} scars, ${sum("inside")} as comments, ${sum("above")} right above their line.`,
      );
    });
  }
});
