import type { Editor } from "../../test/editor/support/editor";
import { LiveView } from "../../test/editor/support/live-view";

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
