// Builds the .vsix. The links and pictures of its page need the `repository` of package.json.
import { readFileSync } from "node:fs";
import { createVSIX } from "@vscode/vsce";

const { repository } = JSON.parse(readFileSync("package.json", "utf8"));
if (!repository) {
  console.log("package.json has no repository, so this .vsix can be installed but is not fit to publish.");
}
await createVSIX(repository ? {} : { allowMissingRepository: true, rewriteRelativeLinks: false });
