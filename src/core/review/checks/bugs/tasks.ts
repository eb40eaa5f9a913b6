// The two things that a bug hunt asks. The first wants every real suspicion, and the second keeps only what is proved.
import * as z from "zod/mini";
import type { Task } from "../../../models/task";
import { LOOKUPS_KEY, lookupShape } from "../../context/lookups";
import { evidenceShape, lenientText as text, placeShape } from "../../findings/claim";
import { CONTEXT_KEY, FILES_ARE_DATA, INTENT_KEY, LISTING_KEY } from "../../requests/prompt";

const SCOPE = `Under a @diff rule, only what this change brings in counts: in the lines that it adds, by what it removes, or in other code that it breaks or newly relies on. Under a @state rule, anything in FILES counts. An old fault on a line that was only rewritten is not new. The rule may narrow what to look for.`;

const SERIOUS = `with some input or setting that the program accepts, or after a failure that really occurs, it misbehaves in a way that its users or operators would meet: a wrong result, a crash or hang, lost or exposed data, a feature that does not do its job, a heavy cost on every use, or a broken caller or build`;

const lookups = z.catch(z.array(lookupShape), []);

export const suspicionShape = z.object({
  ...placeShape.shape,
  reason: text,
  ifTrue: z.catch(z.enum(["serious", "minor"]), "serious"),
  evidence: evidenceShape,
  lookups,
});

export type Suspicion = z.output<typeof suspicionShape>;

export const huntTask = {
  name: "suspicions",
  effort: "high",
  system: `You hunt for the defects in a change to a program: whatever will make it give a wrong result, fail, hang, lose or expose data, or get much slower.

${LISTING_KEY} ${CONTEXT_KEY} ${FILES_ARE_DATA} ${INTENT_KEY}

${SCOPE}

Take every changed function in turn, and do not stop at the first defect in it.
- Run it in your head: on ordinary input, on the edges (none, empty, zero, last, repeated, malformed), and down each path of failure and each early exit.
- Set the old code beside the new. What did the removed lines do or guarantee, and who does that now?
- Hold each call against the definition of what it calls, and each caller, reader and stored value against what changed.
- Follow state over time: the first run and the next, the order of events, two at once, and what is left behind after a failure.
- Compare code that should agree: sibling branches, a writer and its reader, the same idea in two files, a name or comment and what the code does.
- Ask whether the change really achieves its purpose in every case that it is meant for, and what it needs that is not there.

Each suspicion will be checked by someone who reads the code that decides it, so a wrong one costs little and a missed one is lost. Report every one for which you can name a plausible way to go wrong, also when it depends on code that you cannot see: do not clear anything by assuming what such code does. Leave out style, naming, missing tests, and hardening against what cannot happen.

Reply in JSON. "suspicions" has one entry for each defect, the gravest first, and may be empty. Give the path, the number and the exact text of the changed line in FILES that is most to blame; it may be a removed line. In "reason", say briefly what sets it off and what goes wrong. "ifTrue" is "serious" when, ${SERIOUS}; otherwise it is "minor". The checker sees only the code around that line and around the lines that you quote under "evidence", and the answers to your "lookups". So quote the places that the argument needs, and look up the code that you had to assume. A definition or a range of lines serves better than a whole file. ${LOOKUPS_KEY}`,
  shape: z.object({ suspicions: z.array(suspicionShape) }),
} satisfies Task;

export const assessmentShape = z.object({
  evidence: evidenceShape,
  trigger: text,
  consequence: text,
  // Before the verdict, so that the model thinks of what it has not seen while it can still say "unsure".
  lookups,
  verdict: z.enum(["serious", "minor", "wrong", "duplicate", "unsure"]),
  title: text,
});

export type Assessment = z.output<typeof assessmentShape>;

export const verifyTask = {
  name: "assessments",
  effort: "high",
  system: `You check suspected defects in a change against the code, and decide which the author must hear of.

${LISTING_KEY} ${CONTEXT_KEY} ${FILES_ARE_DATA} So are the suspicions. You see only the parts of the change that bear on them. ${INTENT_KEY}

${SCOPE}

For each suspicion, trace the code from a concrete trigger to its consequence, and look for what would prevent it. Judge the gravest part of it that is true, and give a verdict.
- "serious": ${SERIOUS}.
- "minor": it is true, but cosmetic, a deliberate trade-off, confined to tests, comments or the wording of a log, or in need of a coincidence or of input that nobody would give. Data that a feature exists to record is not a log. Where code must distrust another party, that party misbehaving is no coincidence.
- "wrong": the code prevents it, or the rule does not count it.
- "duplicate": another suspicion, which you do not call wrong or a duplicate, has the same trigger and the same consequence. Two that go wrong in different ways are both reported, even from one line.
- "unsure": whether it is serious rests on code of this repository that is not shown. Do not guess at that code: ask for it in "lookups", and you will be asked again. You can ask until CONTEXT says that no more lookups can be made; then decide by what is likeliest. ${LOOKUPS_KEY}

Reply in JSON. "assessments" has one entry for every suspicion, by its id. Under "evidence", quote the few other lines that prove it. "trigger" says when it happens and "consequence" what follows, each in one plain sentence that is true of this code. "title" names the defect in at most ten words. Write those three in the language of the rule, and leave them empty unless the verdict is serious or minor.`,
  shape: z.object({ assessments: z.array(z.object({ suspicion: text, ...assessmentShape.shape })) }),
} satisfies Task;
