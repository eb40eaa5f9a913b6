import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { isBuiltIn, titleOf } from "../../core/report/wording";
import type { Rule } from "../../core/rules";
import { explainsFindings } from "../../core/rules/kinds";
import { printable } from "../../core/text/printable";
import { Batch } from "../batch";
import type { EditorReview } from "../results";
import type { Services } from "../services";
import { linkToRule, LIVE_SCHEME, uriOf } from "../uris";
import { evidenceOf, wholeLine, type PlacedFinding } from "./placed";

const { Error, Warning, Information } = vscode.DiagnosticSeverity;

/** VS Code drops the diagnostics of one call beyond about this many. */
const MOST_IN_ONE_CALL = 1000;

/** Each finding is in one document. With the live diff or a `git:` one too, Problems would list each finding twice. */
export function registerDiagnostics({
  log,
  placements,
  results,
}: Pick<Services, "log" | "placements" | "results">): vscode.Disposable {
  const findings = vscode.languages.createDiagnosticCollection("kanzaki");
  const unchecked = vscode.languages.createDiagnosticCollection("kanzaki-unchecked");

  const changed = new Map<string, vscode.Uri>();

  /** A call for each file would keep the window busy for seconds. */
  function showFindings(): void {
    let entries: [vscode.Uri, vscode.Diagnostic[] | undefined][] = [];
    let count = 0;
    for (const uri of changed.values()) {
      const diagnostics = placements.in(uri).map(diagnosticOf);
      if (count + diagnostics.length > MOST_IN_ONE_CALL && entries.length > 0) {
        findings.set(entries);
        [entries, count] = [[], 0];
      }
      entries.push([uri, diagnostics.length > 0 ? diagnostics : undefined]);
      count += diagnostics.length;
    }
    findings.set(entries);
    changed.clear();
  }

  const showingFindings = new Batch(10, showFindings, log);

  const showingUnchecked = new Batch(
    20,
    () => {
      unchecked.clear();
      unchecked.set(results.states().flatMap(uncheckedRuleDiagnostics));
    },
    log,
  );

  return vscode.Disposable.from(
    placements.onDidChange((uri) => {
      if (uri.scheme !== LIVE_SCHEME) {
        changed.set(uri.toString(), uri);
        showingFindings.add();
      }
    }),
    results.onDidChange(() => showingUnchecked.add()),
    showingFindings,
    showingUnchecked,
    findings,
    unchecked,
  );
}

export function diagnosticOf(placed: PlacedFinding): vscode.Diagnostic {
  const { root, finding, range, edited } = placed;
  const { rule, reason, quote, removed } = finding;
  const lines = [
    edited ? t`Edited, awaiting review: ${titleOf(finding)}` : titleOf(finding),
    explainsFindings(rule) ? reason : "",
    removed && quote ? t`Removed: ${quote}` : "",
  ];
  const severity = edited ? Information : rule.severity === "error" ? Error : Warning;
  const diagnostic = new vscode.Diagnostic(range, lines.filter(Boolean).map(printable).join("\n"), severity);
  diagnostic.relatedInformation = evidenceOf(placed).map((it) => {
    const location = new vscode.Location(it.uri, wholeLine(it.line));
    return new vscode.DiagnosticRelatedInformation(location, printable(it.quote));
  });
  return linked(root, rule, diagnostic);
}

/** A rule that was not checked is a problem too, or an empty Problems panel would look like a pass. */
function uncheckedRuleDiagnostics({ root, result, recalled }: EditorReview): [vscode.Uri, vscode.Diagnostic[]][] {
  const rules = recalled ? [] : (result?.rules ?? []).filter((it) => it.unchecked.length > 0);
  return rules.flatMap(({ rule, unchecked }): [vscode.Uri, vscode.Diagnostic[]][] => {
    const message = [t`Not checked: ${rule.text}`, ...unchecked.map(({ reason }) => reason)].map(printable).join("\n");
    const severity = rule.severity === "error" ? Warning : Information;
    const diagnostic = linked(root, rule, new vscode.Diagnostic(wholeLine(rule.line), message, severity));
    // A rule with no file is shown at the first file that it missed.
    const path = isBuiltIn(rule) ? unchecked.flatMap(({ paths }) => paths)[0] : rule.path;
    return path === undefined ? [] : [[uriOf(root, path), [diagnostic]]];
  });
}

function linked(root: string, rule: Rule, diagnostic: vscode.Diagnostic): vscode.Diagnostic {
  const name = rule.path.replace(/(^|\/)\.kanzaki\//, "$1");
  diagnostic.source = "Kanzaki";
  diagnostic.code = isBuiltIn(rule) ? "@bugs" : { value: `${name}:${rule.line}`, target: linkToRule(root, rule) };
  return diagnostic;
}
