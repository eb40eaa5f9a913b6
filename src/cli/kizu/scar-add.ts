import { addScar } from "../../core/scars";
import { KanzakiError } from "../../core/system/error";
import { openRepository, parsePlace, showPlace } from "./paths";

export interface AddFlags {
  ask?: boolean;
  reject?: boolean;
}

export async function scarAdd(typed: string, text: string, { ask, reject }: AddFlags): Promise<void> {
  const repository = await openRepository();
  const place = parsePlace(repository, typed);
  const kind = ask ? "ask" : reject ? "reject" : "free";
  if (!place || (kind === "free" && text.trim() === "")) {
    throw new KanzakiError(
      "bad-input",
      "Name a line and what to say: kizu scar add <path>:<line> --ask | --reject | <text>",
    );
  }

  const { id, path, line, comment } = await addScar(repository, { ...place, kind, text });
  console.log(`Left scar ${id} on ${showPlace(repository, path, line)}.`);
  if (!comment) {
    console.log("The file has no safe place for this comment, so it is unchanged and the scar is kept beside it.");
  } else if (comment.target !== line) {
    console.log(`Its comment is on line ${comment.line}, the nearest safe place.`);
  }
}
