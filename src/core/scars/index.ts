// What the rest of Kanzaki may import. Code that must start quickly imports the other public files instead.
export { anchorAt, followAnchor } from "./anchor";
export { readProjectRecords, type ProjectRecord } from "./history";
export type { Scar } from "./scar";

export { findScars, type ScarComment } from "./comments/find";
export { removalEdit } from "./comments/rewrite";
export { withinLimit, wordsOf, type Wording } from "./comments/wording";

export { ChangedMeanwhile, isWritable, replaceBytes, type Replacement } from "./files/replace-bytes";
export { readText, textFileOf, type TextFile } from "./files/text-file";

export { scarsInBuffer } from "./list/buffer";
export { ScarCatalog, type ScarList } from "./list/catalog";
export { listScars, scanOneFile } from "./list/list";

export { addScar, addScarToBuffer, type ScarRequest } from "./actions/add";
export { editScar, reword } from "./actions/edit";
export { answerVanished, resolveScar, resolveScars } from "./actions/resolve";
export { refuseRepeat } from "./actions/refuse-repeat";
export { reopenScar } from "./actions/reopen";
export { attributeScars, markDelivered } from "./actions/attribute";
export { closingRejects, withdrawDeleted, withdrawingDeleted } from "./actions/withdraw";

export { AnswerList } from "./answers/answer-list";
export { checkAnswers, codeThenAndNow, type Answer } from "./answers/answers";
