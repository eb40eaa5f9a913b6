// What code outside a check may know about its rules. The editor loads this file at start, without the parser.
const KINDS = {
  checklist: { needsModel: true, explains: true },
  bugs: { needsModel: true, explains: true },
  pattern: { needsModel: false, explains: false },
  scar: { needsModel: false, explains: true },
};

/** Names the check that judges a rule. */
export type RuleKind = keyof typeof KINDS;

export function needsModel({ kind }: { kind: RuleKind }): boolean {
  return KINDS[kind].needsModel;
}

/** Whether the reason of a finding says more than its quoted line. */
export function explainsFindings({ kind }: { kind: RuleKind }): boolean {
  return KINDS[kind].explains;
}
