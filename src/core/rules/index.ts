// What the rest of Kanzaki may import. `markdown/` reads a file's structure, `parse/` makes rules of it, and
// `checklist.ts` loads those that apply. `editing/` helps whoever writes rules, `slips/` finds what they
// wrote by mistake, and `starters/` has the first ones.
export * from "./checklist";
export { examplesIn, fenceOf, type Example } from "./examples";
export { globTest, hasWildcard, isExclusion } from "./globs";
export { needsModel } from "./kinds";
export { matchesOf, type Matches } from "./matches";
export { findPattern, type Pattern } from "./pattern";
export { BUG_RULE, covers, globsOf, identityOf, toRules, unwrittenRule, type Rule } from "./rule";
export type { Reach } from "./tags";

export { gapFor, lineText, readBlocks, textStart } from "./markdown/blocks";
export { findCheckbox } from "./markdown/checkbox";
export { dedent, marginOf } from "./markdown/lines";
export { outline } from "./markdown/outline";

export { parseRules, type ParsedRule, type ParsedRules } from "./parse/parse-rules";
export type { Problem, RulesFormatError, SourceRange } from "./parse/problem";
export { TAG_NAMES, TAGS, type TagName } from "./parse/tag-names";

export { tagsAt } from "./editing/completion";
export { placeExamples } from "./editing/example-places";
export type { Repair } from "./editing/repair";
export { repairsFor } from "./editing/repairs";
export { findWarnings, type Warning } from "./editing/warnings";

export { ignoreFeedbackFiles, initRules } from "./starters/init";
export { isStarterName, STARTERS, type StarterName } from "./starters/starters";
