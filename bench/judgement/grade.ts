import type { Model } from "../../src/core/models/model";
import { estimateTokens } from "../../src/core/models/task";
import { TaskRunner } from "../../src/core/models/task-runner";
import type { Finding } from "../../src/core/review/result";
import { graderTask } from "./grader-prompt";
import type { KnownDefect } from "./lists";
import { git } from "./prepare";

/** Grades the findings of one pull request together, so that two reports of one defect can be told. */
export async function grade(findings: Finding[], defects: KnownDefect[], folder: string, model: Model) {
  const known = defects.map(({ path, line, defect }, index) => ({ id: `K${index + 1}`, path, line, defect }));
  const listed = findings.map(({ path, line, quote, defect, reason, evidence }, index) => {
    return { id: `F${index + 1}`, path, line, quote, title: defect?.title, reason, evidence };
  });
  const rows = (items: object[]) => items.map((item) => JSON.stringify(item)).join("\n") || "None.";
  const lists = `KNOWN DEFECTS\n${rows(known)}\n\nFINDINGS\n${rows(listed)}`;

  const runner = new TaskRunner(model, {});
  const room = runner.tokensAvailable(graderTask) - estimateTokens(lists);
  const { grades } =
    findings.length > 0 ? await runner.ask(graderTask, codeFor(findings, folder, room) + lists) : { grades: [] };

  const graded = listed.map((finding, index) => {
    const given = grades.find((it) => it.finding === finding.id);
    if (!given) {
      throw new Error(`The grader left out finding ${finding.id}.`);
    }
    const sameAs = [...known, ...listed.slice(0, index)].find(({ id }) => id === given.sameAs)?.id;
    return { ...finding, grade: given.grade, sameAs, why: given.reason };
  });
  const isFound = (id: string) => graded.some((it) => it.sameAs === id && it.grade !== "wrong");
  return { findings: graded, known: known.map((it) => ({ ...it, found: isFound(it.id) })) };
}

/** The diffs of the files with findings, then the files that they cite, then the other diffs, as far as they fit. */
function codeFor(findings: Finding[], folder: string, room: number): string {
  const paths = (...args: string[]) =>
    git(folder, ...args)
      .split("\0")
      .slice(0, -1);
  const blamed = new Set(findings.flatMap(({ path }) => path ?? []));
  const cited = new Set(findings.flatMap(({ evidence = [] }) => evidence.map(({ path }) => path)));
  const changed = paths("diff", "-z", "--name-only", "base...HEAD");
  const present = new Set(paths("ls-files", "-z"));

  const diffOf = (path: string) =>
    git(folder, "--literal-pathspecs", "diff", "--no-color", "--no-ext-diff", "base...HEAD", "--", path);
  const fileOf = (path: string) => {
    const lines = git(folder, "show", `HEAD:${path}`).split("\n");
    return [`FILE ${path}, after the change`, ...lines.map((text, index) => `${index + 1} ${text}`)].join("\n");
  };
  const parts = [
    ...[...blamed].map(diffOf),
    ...[...new Set([...blamed, ...cited])].filter((path) => present.has(path)).map(fileOf),
    ...changed.filter((path) => !blamed.has(path)).map(diffOf),
  ].map((part) => `${part}\n\n`);

  let code = "";
  for (const part of parts) {
    if (estimateTokens(code + part) < room) {
      code += part;
    } else {
      console.warn(`The grader's window has no room for: ${part.split("\n")[0]}`);
    }
  }
  return code;
}
