import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { findScars } from "../../../../src/core/scars/comments/find";
import { placeScar } from "../../../../src/core/scars/comments/place";
import { removalEdit, rewordingEdit } from "../../../../src/core/scars/comments/rewrite";
import { hasMarker } from "../../../../src/core/scars/marker";
import { applyEdit } from "../../../../src/core/text/ranges";

const ROOT = join(__dirname, "../../../..");

describe("finding scars", () => {
  for (const [path, text] of [
    ["a.ts", 'const a = "// @kizu[ask]: why";\n'],
    ["a.ts", "const a = `\n// @kizu[ask]: why\n`;\n"],
    ["a.ts", "// A scar looks like @kizu[ask]: why\n"],
    ["a.ts", "/**\n * For example:\n * // @kizu[ask]: why\n */\n"],
    ["a.ts", "// For example: // @kizu[ask]: why\n"],
    ["a.ts", "// @kizu[other]: why\n"],
    ["a.jsx", "<p>\n// @kizu[ask]: why\n</p>;\n"],
    ["a.py", '"""\n# @kizu[ask]: why\n"""\n'],
    ["a.sh", "cat <<EOF\n# @kizu[ask]: why\nEOF\n"],
    ["a.yml", "a: |\n  # @kizu[ask]: why\n"],
    ["a.toml", 'a = """\n# @kizu[ask]: why\n"""\n'],
    ["a.md", "Write @kizu[ask]: why, or `<!-- @kizu[ask]: why -->`.\n"],
    ["a.md", "- a\n\n  ```html\n  <!-- @kizu[ask]: why -->\n  ```\n"],
    ["a.md", "    <!-- @kizu[ask]: why -->\n\n# @kizu[ask]: why\n"],
    ["a.html", "<textarea>\n<!-- @kizu[ask]: why -->\n</textarea>\n"],
    ["a.txt", "# @kizu[ask]: why\n"],
    ["a.json", '{ "a": "# @kizu[ask]: why" }\n'],
  ]) {
    it(`takes a mention for no scar in ${path}: ${JSON.stringify(text)}`, async () => {
      assert.deepEqual(await findScars(path, text), []);
    });
  }

  it("finds none in this project, which is full of mentions", async () => {
    const paths = ["src", "test", "docs"].flatMap((folder) =>
      readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" }).map((name) => join(ROOT, folder, name)),
    );
    const mentioning = paths.filter((path) => /\.(ts|md|py)$/.test(path) && hasMarker(readFileSync(path)));
    assert.ok(mentioning.length > 3);
    for (const path of mentioning) {
      assert.deepEqual(await findScars(path, readFileSync(path, "utf8")), [], path);
    }
  });

  for (const [path, text, target, rest] of [
    ["a.ts", "a();\n//@kizu[ask]:why not  \nb();\n", 3, "a();\nb();\n"],
    ["a.ts", "a(); // @kizu[ask]： why not\r\nb();\r\n", 1, "a();\r\nb();\r\n"],
    ["a.ts", "  /* @kizu[ask]: why not */ a();\n", 1, "  a();\n"],
    ["a.ts", "typeof/* @kizu[ask]: why not */a;\n", 1, "typeof a;\n"],
    ["a.ts", "/**\n * @kizu[ask]: why\n * not\n */\na();\n", 5, "a();\n"],
    ["a.rs", "/// @kizu[ask]: why not\nfn a() {}\n", 2, "fn a() {}\n"],
    ["a.py", "a()\n# @kizu[ask]: why not", 3, "a()"],
    ["a.py", "# @kizu[ask]: why not\ra()\rb()\r", 2, "a()\rb()\r"],
    ["a.md", "- a <!-- @kizu[ask]: why not -->\n- b\n", 1, "- a\n- b\n"],
  ] as const) {
    it(`reads and removes one that was typed by hand in ${path}: ${JSON.stringify(text)}`, async () => {
      const [scar] = await findScars(path, text);
      assert.deepEqual([scar.kind, scar.text, scar.target], ["ask", "why not", target]);
      assert.equal(applyEdit(text, removalEdit(text, scar)), rest);
    });
  }

  const SCAR = "@kizu[ask]: why";
  for (const [path, text, rest] of [
    ["a.py", `import os  # ${SCAR}  # noqa: F401`, "import os  # noqa: F401"],
    ["a.py", `import os  # ${SCAR} #noqa`, "import os  #noqa"],
    ["a.py", `import os  # noqa: F401  # ${SCAR}`, "import os  # noqa: F401"],
    ["a.py", `a()  # type: ignore # ${SCAR} # pragma: no cover`, "a()  # type: ignore # pragma: no cover"],
    ["a.py", `a = 1  # ${SCAR} # set by hand`, "a = 1  # set by hand"],
    ["a.py", `a = 1  # set by hand # ${SCAR}`, "a = 1  # set by hand"],
    ["a.py", `  # ${SCAR} # pylint: disable=all`, "  # pylint: disable=all"],
    ["a.py", `# fmt: off # ${SCAR}`, "# fmt: off"],
    ["a.py", `# ${SCAR}  # a note`, "# a note"],
    ["a.js", `a(); // ${SCAR} // eslint-disable-line no-undef`, "a(); // eslint-disable-line no-undef"],
    ["a.js", `a(); // ${SCAR} /* eslint-disable-line */`, "a(); /* eslint-disable-line */"],
    ["a.js", `a(); /* ${SCAR} */ // eslint-disable-line`, "a(); // eslint-disable-line"],
    ["a.js", `a(); /* eslint-disable-line */ // ${SCAR}`, "a(); /* eslint-disable-line */"],
    ["a.ts", `// ${SCAR} // @ts-expect-error\r\na();`, "// @ts-expect-error\r\na();"],
    ["a.js", `/**\n * ${SCAR}\n * @param {string} a\n */`, "/**\n * @param {string} a\n */"],
    ["a.js", `/**\n * ${SCAR}\n *\n * Adds.\n */`, "/**\n * Adds.\n */"],
    ["a.go", `var a = 1 // ${SCAR} //nolint:unused`, "var a = 1 //nolint:unused"],
    ["a.go", `var a = 1 // ${SCAR} #nosec G101`, "var a = 1 // #nosec G101"],
    ["a.rb", `a # ${SCAR} # rubocop:disable Lint/Void`, "a # rubocop:disable Lint/Void"],
    ["a.sql", `SELECT 1 -- ${SCAR} -- noqa: LT01`, "SELECT 1 -- noqa: LT01"],
    ["a.yml", `a: 1 # yamllint disable-line # ${SCAR}`, "a: 1 # yamllint disable-line"],
    ["a.clj", `(a) ; ${SCAR} ;; a note`, "(a) ;; a note"],
  ]) {
    it(`keeps what shares a scar's comment in ${path}: ${JSON.stringify(text)}`, async () => {
      const [scar] = await findScars(path, `${text}\n`);
      assert.equal(scar.text, "why");
      assert.equal(applyEdit(`${text}\n`, removalEdit(`${text}\n`, scar)), `${rest}\n`);
      const reworded = applyEdit(text, rewordingEdit(path, text, scar, { kind: "free", text: "how" }));
      assert.equal(reworded, text.replace(SCAR, "@kizu[free]: how"));
    });
  }

  for (const words of ["see #12", "see  # 12: skip it", "see https://a.io/b//c#noqa", "C# or #fff", "use //a.io/b"]) {
    it(`removes a scar's own words whole: ${words}`, async () => {
      for (const [path, opener] of Object.entries({ "a.py": "#", "a.js": "//" })) {
        const text = `a() ${opener} @kizu[ask]: ${words}\n`;
        const [scar] = await findScars(path, text);
        assert.deepEqual([scar.text, applyEdit(text, removalEdit(text, scar))], [words, "a()\n"]);
      }
    });
  }

  for (const words of ["drop the # noqa", "a  # b // c", "no // eslint-disable-line", "# type: ignore", "a /* b */"]) {
    it(`writes words that read like another comment so that they stay the scar's: ${words}`, async () => {
      for (const [path, opener] of Object.entries({ "a.py": "#", "a.js": "//" })) {
        const wording = { kind: "free", text: words } as const;
        const placement = await placeScar(path, "a()\n", 1, wording);
        const typed = `a() ${opener} ${SCAR}\n`;
        assert.ok(placement !== "beside");
        for (const text of [
          applyEdit("a()\n", placement.edit),
          applyEdit(typed, rewordingEdit(path, typed, (await findScars(path, typed))[0], wording)),
        ]) {
          const [scar] = await findScars(path, text);
          assert.deepEqual([scar.text, applyEdit(text, removalEdit(text, scar))], [words, "a()\n"]);
        }
      }
    });
  }

  it("points stacked scars at the same line", async () => {
    const scars = await findScars("a.py", "# @kizu[ask]: a\n# @kizu[reject]: b\nc()\n");
    assert.deepEqual(
      scars.map(({ line, target }) => [line, target]),
      [
        [1, 3],
        [2, 3],
      ],
    );
  });

  it("keeps up as a text is typed in", async () => {
    const tail = "\n// @kizu[ask]: why\nb(); // `\n";
    const counts = [];
    for (const typed of ["a = ", "a = `", "a = ``", "a = `", "a = 1"]) {
      counts.push((await findScars("a.js", typed + tail)).length);
    }
    assert.deepEqual(counts, [1, 0, 1, 0, 1]);
  });

  it("sees the marker in bytes, UTF-16 included", () => {
    const wide = () => Buffer.from("# @kizu[ask]: a", "utf16le");
    assert.deepEqual([Buffer.from("# @kizu[ask]: a"), wide(), wide().swap16(), Buffer.from("kizu")].map(hasMarker), [
      true,
      true,
      true,
      false,
    ]);
  });

  it("lets a hook check for markers and read the records with no heavy library", () => {
    const entryPoints = ["marker", "records"].map((name) => `src/core/scars/${name}.ts`);
    const options = { absWorkingDir: ROOT, entryPoints, outdir: "unused", bundle: true, write: false };
    const { inputs } = buildSync({ ...options, platform: "node", metafile: true }).metafile;
    assert.deepEqual(
      Object.keys(inputs).filter((path) => /node_modules\/(?!@vscode\/l10n)/.test(path)),
      [],
    );
  });
});
