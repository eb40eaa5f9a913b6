// A rule is not checked on text that it covers and that could not be read.
import { posix } from "node:path";
import { t } from "@vscode/l10n";
import { needsModel, type Rule } from "../../rules";
import { memoize } from "../../system/memoize";
import type { DiffLine } from "../../text/compare-lines";
import { isUtf16 } from "../../text/decode";
import type { Unchecked } from "../requests/question";
import { mayMatchUndecoded } from "../select/match-line";
import type { Selection } from "../select/select";
import { asSeenBy, isSubject, isUnread, triggers, type SelectedFile } from "../select/selected-file";
import { SKIP_REASONS } from "../select/skip-reasons";

export function uncheckedForUnreadText({ checklist, files, references, intent }: Selection): Unchecked[] {
  const doubtful = files.filter(
    (file) => isUnread(file) || file.isNewlySecret === true || undecodedIn(file).length > 0,
  );
  return checklist.rules
    .filter((rule) => !rule.readsIntent || rule.kind === "bugs" || intent)
    .flatMap((rule) => {
      const changed = doubtful.filter((file) => triggers(file, rule));
      const consulted = references.get(rule) ?? [];
      const gap = (file: SelectedFile, reason: string | undefined) => (reason ? { rule, files: [file], reason } : []);
      return [
        ...changed.flatMap((file) => gap(file, whyUnread(file) ?? whyUnjudged(rule, asSeenBy(rule, file)))),
        ...consulted.flatMap((file) =>
          gap(file, whyUnread(file) ?? (file.skip ? undefined : whyUndecoded(file, true))),
        ),
      ];
    });
}

function whyUnread(file: SelectedFile): string | undefined {
  if (file.skip === "not-fetched") {
    return t`A file is in Git LFS, and its content is not here. Run git lfs pull. If it needs no review, list it in .kanzaki/ignore.`;
  }
  return file.skip && isUnread(file)
    ? t`A file was not read (${SKIP_REASONS[file.skip]()}). If it needs no review, list it in .kanzaki/ignore.`
    : undefined;
}

function whyUnjudged(rule: Rule, file: SelectedFile): string | undefined {
  if (file.isNewlySecret && needsModel(rule)) {
    return t`Only this change makes a file look secret, by its attributes or its old name, so the model was not sent it. If it needs no review, list it in .kanzaki/ignore.`;
  }
  // A pattern still reads the ASCII of a line that did not decode.
  const needsText = rule.forbid ? mayMatchUndecoded(rule.forbid) : true;
  return needsText && !file.skip && isSubject(file, rule) ? whyUndecoded(file, rule.scope === "state") : undefined;
}

/** On a line that the change did not touch, a stray byte blocks nothing. Whole words do, if all of the file is judged. */
function whyUndecoded(file: SelectedFile, isJudgedWhole: boolean): string | undefined {
  const counts = ({ kind, text }: DiffLine) => kind === "added" || (isJudgedWhole && /\uFFFD.?\uFFFD/.test(text));
  const encoding = undecodedIn(file).find(counts)?.undecoded;
  if (encoding === undefined) {
    return undefined;
  }
  const extension = posix.extname(file.path);
  const pattern = extension === "" ? posix.basename(file.path).replace(/\s/g, "?") : `*${extension}`;
  return encoding === "UTF-8"
    ? t`Some lines are not UTF-8. Save the file as UTF-8, or name its encoding in .gitattributes and stage that, with a line like "${pattern} encoding=windows-1252".`
    : t`Some lines are not ${isUtf16(encoding) ? "UTF-16" : encoding}, which the file is read as. Save all of it in one encoding, and correct any line like "${pattern} encoding=…" in .gitattributes.`;
}

const undecodedIn = memoize(({ lines }: SelectedFile) => lines.filter((line) => line.undecoded !== undefined));
