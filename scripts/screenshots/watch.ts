import { leaveScar, Talk } from "../../test/core/agents/talk";
import type { Editor } from "../../test/editor/support/editor";
import { LiveView } from "../../test/editor/support/live-view";
import { Repo } from "../../test/support/repo";

/** Brings the example to the picture of the live view: one file seen, and a scar in another. */
export async function stageWatch(editor: Editor): Promise<void> {
  const view = new LiveView(editor);
  const lineWith = (text: string) => view.diff.locator(".view-line", { hasText: text }).first();
  await editor.runCommand("View: Close All Editors");
  await view.start();

  await view.rows.getByText("routes.js").click();
  await lineWith("refund").waitFor();
  await view.focused();
  await view.press("Space");

  await view.rows.getByText("refunds.js").click();
  await lineWith("order.email").click();
  await view.press("c");
  await editor.page.getByPlaceholder("What should the agent do here?").fill("keep the email out of the log");
  await view.press("Enter");
  await lineWith("@kizu").waitFor();
}

/** Two more worktrees: one with a commit and a scar, and one with an agent at work. The view is on the first. */
export async function stageWorktrees(editor: Editor, folder: string): Promise<void> {
  const main = new Repo(folder);
  const coupons = main.addWorktree("coupons").commit({
    "src/coupons.js": "export function discount(total, coupon) {\n  return total * (1 - coupon.percent / 100);\n}\n",
  });
  coupons.write({ "docs/coupons.md": "# Coupons\n" });
  await leaveScar(coupons, "src/coupons.js", 2, { text: "can percent be over 100?" });
  await new Talk(main.addWorktree("tax-rates")).edit("src/tax.js", "export const TAX = 0.1;\n");

  const view = new LiveView(editor);
  await view.rows.getByText("coupons", { exact: true }).click();
  await view.rows.getByText("coupons.js").click();
  await view.diff.locator(".view-line", { hasText: "@kizu" }).waitFor();
}
