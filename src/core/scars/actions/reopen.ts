import type { Repository } from "../../git/repository";
import { checkAnswers, type Answer } from "../answers/answers";
import { readText } from "../files/text-file";
import { readRecords } from "../records";
import type { Scar } from "../scar";
import { addScar } from "./add";

/** Leaves the reply as a new scar, where the answered one's line is now. The file may be gone. */
export async function reopenScar(repository: Repository, answer: Answer, reply: string): Promise<Scar> {
  const text = await readText(repository, answer.path);
  const records = readRecords(repository.gitDir).filter(({ id }) => id === answer.id);
  const [{ path, line } = answer] = await checkAnswers(repository, records);
  // A reject stays one, so that it is checked again. A reply to a question may well be an instruction.
  const kind = answer.kind === "reject" ? "reject" : "free";
  return addScar(repository, { path, line: text === "" ? 1 : line, kind, text: reply, replyTo: answer.id }, text);
}
