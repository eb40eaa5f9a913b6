// Drafts rules from convention files, and lets the user tick those to take.
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { acceptDraft, draftChanges, itemsOf, type DraftItem } from "../../core/draft/accept";
import type { Draft } from "../../core/draft/draft";
import { conventionFilesIn, isDocument } from "../../core/draft/sources/formats";
import { describeFiles, describeItem, leftOutLines } from "../../core/draft/wording";
import type { FileChange } from "../../core/learn/proposal";
import { groupBy } from "../../core/system/group-by";
import { requireModel } from "../model/require-model";
import type { ModelServices } from "../model/services";
import type { EditorSetup } from "../model/setup";
import { plainText } from "../plain-text";
import { withCancellableProgress } from "../progress";
import type { RootHint } from "../repositories";
import { listFiles } from "../rules/list-files";
import type { Services } from "../services";
import { uriOf } from "../uris";
import { lendModel } from "../worker/lend-model";
import { showWritten, unsavedFile, whileShown } from "./offer";

type DraftServices = ModelServices & Pick<Services, "thread">;

const LEFT_OUT_SCHEME = "kanzaki-left-out";

const Separator = vscode.QuickPickItemKind.Separator;

export async function draftRules(services: DraftServices, hint: RootHint): Promise<void> {
  const root = await services.repositories.pick(hint);
  const paths = root === undefined ? undefined : await pickSources(root);
  const setup = root !== undefined && paths && (await requireModel(services, root, "learn"));
  if (!setup) {
    return;
  }
  const { input, callbacks } = lendModel(setup);
  const draft = await withCancellableProgress(t`Drafting and testing rules…`, (signal, onProgress) =>
    services.thread.run("draft", { ...input, paths }, { signal, onProgress, ...callbacks }),
  );
  if (draft) {
    await offerDraft(root, draft, t`Rules drafted from ${describeFiles(draft.sources)}`);
  }
}

/** Resolves to whether a convention file had changed, or to nothing if the user cancels. */
export async function updateRules(services: DraftServices, setup: EditorSetup): Promise<boolean | undefined> {
  const { input, callbacks } = lendModel(setup);
  const found = await withCancellableProgress(t`Looking for changed conventions…`, async (signal, onProgress) => ({
    update: await services.thread.run("draftUpdate", input, { signal, onProgress, ...callbacks }),
  }));
  if (found?.update) {
    await offerDraft(
      setup.project.root,
      found.update,
      t`Changed since the rules were drafted: ${describeFiles(found.update.sources)}`,
    );
  }
  return found && found.update !== undefined;
}

/** No path stands for every convention file. */
async function pickSources(root: string): Promise<string[] | undefined> {
  const paths = await listFiles(uriOf(root, ""));
  const known = conventionFilesIn(paths).map(({ path }) => path);
  const others = paths.filter((path) => isDocument(path) && !known.includes(path) && !path.includes(".kanzaki/"));
  if (known.length + others.length === 0) {
    return [];
  }
  const section = (label: string, files: string[], picked: boolean) => [
    { label, kind: Separator, path: "" },
    ...files.map((path) => ({ label: plainText(path), path, picked })),
  ];
  const chosen = await vscode.window.showQuickPick(
    [...section(t`Convention files`, known, true), ...section(t`Other documents`, others, false)],
    {
      title: t`Draft Rules`,
      placeHolder: t`These files, and the guidelines that they name, go to your model`,
      canPickMany: true,
    },
  );
  const files = chosen?.map(({ path }) => path) ?? [];
  return files.length === 0 ? undefined : String(files) === String(known) ? [] : files;
}

async function offerDraft(root: string, draft: Draft, title: string): Promise<void> {
  const items = itemsOf(draft);
  const written: FileChange[] = [];
  const host = {
    unsavedFile: (path: string) => unsavedFile(root, path),
    onWritten: (changes: FileChange[]) => written.push(...changes),
  };
  const taken =
    items.length === 0
      ? []
      : await whileShown(root, t`Drafted rules`, draftChanges(root, draft, items, host), () =>
          pickItems(title, items, draft),
        );
  if (!taken) {
    return;
  }
  await acceptDraft(root, draft, taken, host);
  await showWritten(root, written);

  const message = items.length === 0 ? t`No new rule came of these files.` : t`Some of their text gave no rule.`;
  if (items.length === 0 || draft.leftOut.length > 0) {
    const actions = draft.leftOut.length > 0 ? [t`Show What Was Left Out`] : [];
    void vscode.window
      .showInformationMessage(message, ...actions)
      .then((action) => (action ? showLeftOut(draft) : undefined));
  }
}

/** The picker stays open while the user scrolls the diff. */
function pickItems(title: string, items: DraftItem[], draft: Draft): Promise<DraftItem[] | undefined> {
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { item?: DraftItem }>();
  const described = items.map((item) => ({ item, ...describeItem(item) }));
  picker.items = [...groupBy(described, ({ source }) => source).values()].flatMap((group) =>
    group.map(({ item, title: text, facts, notes }) => ({
      item,
      label: plainText(text),
      detail: plainText([facts, ...notes].join(" · ")),
    })),
  );
  Object.assign(picker, { canSelectMany: true, ignoreFocusOut: true, matchOnDetail: true });
  picker.title = plainText(title);
  picker.placeholder = t`Untick what you do not want, and press Enter`;
  picker.selectedItems = picker.items;
  const button = { iconPath: new vscode.ThemeIcon("list-flat"), tooltip: t`Show What Was Left Out` };
  picker.buttons = draft.leftOut.length > 0 ? [button] : [];

  return new Promise<DraftItem[] | undefined>((resolve) => {
    picker.onDidTriggerButton(() => showLeftOut(draft, true));
    picker.onDidAccept(() => resolve(items.filter((item) => picker.selectedItems.some((it) => it.item === item))));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => picker.dispose());
}

/** The editor caches content by URI, so each list needs a new one. */
let lists = 0;

async function showLeftOut({ leftOut }: Draft, preserveFocus = false): Promise<void> {
  const provider = vscode.workspace.registerTextDocumentContentProvider(LEFT_OUT_SCHEME, {
    provideTextDocumentContent: () => leftOutLines(leftOut).join("\n"),
  });
  const uri = vscode.Uri.from({ scheme: LEFT_OUT_SCHEME, path: t`Left out`, query: String(++lists) });
  try {
    await vscode.window.showTextDocument(uri, { preserveFocus, preview: false });
  } finally {
    provider.dispose();
  }
}
