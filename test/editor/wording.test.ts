import assert from "node:assert/strict";
import { config, t } from "@vscode/l10n";
import japanese from "../../l10n/bundle.l10n.ja.json";
import manifest from "../../package.json";
import { useEditorWording } from "../../src/extension/wording";

describe("messages in the editor", () => {
  afterEach(() => config({ contents: {} }));

  for (const [language, bundle] of Object.entries({ English: {}, Japanese: japanese })) {
    it(`name its own settings and commands, in ${language}`, () => {
      useEditorWording(bundle);
      for (const message of Object.keys(japanese).map((key) => t(key))) {
        assert.doesNotMatch(message, /KANZAKI_[A-Z]|kanzaki (login|logout|init|status|usage|learn|rules)|--max-bytes/);
        for (const setting of message.match(/(?<![./\w])kanzaki\.\w+/g) ?? []) {
          assert.ok(JSON.stringify(manifest.contributes.configuration).includes(`"${setting}":`), message);
        }
      }
    });
  }

  it("leave the text that is filled in as it is", () => {
    useEditorWording();
    assert.equal(
      t`${"KANZAKI_MODEL"} asks for a key (${"kanzaki login"}). Set KANZAKI_API_KEY, or run kanzaki login.`,
      "KANZAKI_MODEL asks for a key (kanzaki login). Run Kanzaki: Choose Model.",
    );
  });
});
