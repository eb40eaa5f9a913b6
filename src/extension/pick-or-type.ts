import * as vscode from "vscode";

/** A quick pick that turns text which matches none of `offered` into an item. */
export async function pickOrType<Item extends vscode.QuickPickItem>(
  offered: Item[],
  typedItem: (text: string) => Item,
  texts: { title: string; placeholder: string },
): Promise<Item | undefined> {
  const picker = Object.assign(vscode.window.createQuickPick<Item>(), texts, { items: offered });
  picker.onDidChangeValue((value) => {
    const text = value.trim();
    const isOffered = offered.some(({ label }) => label.toLowerCase().includes(text.toLowerCase()));
    picker.items = isOffered ? offered : [typedItem(text)];
  });

  const picked = await new Promise<Item | undefined>((resolve) => {
    picker.onDidAccept(() => resolve(picker.selectedItems[0]));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  });
  picker.dispose();
  return picked;
}
