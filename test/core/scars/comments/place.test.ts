import assert from "node:assert/strict";
import { findScars } from "../../../../src/core/scars/comments/find";
import { placeScar } from "../../../../src/core/scars/comments/place";
import { removalEdit } from "../../../../src/core/scars/comments/rewrite";
import { applyEdit } from "../../../../src/core/text/ranges";

/** In `picture`, 👉 starts the line that is pointed at, and the line with a ★ is the scar that must appear. */
async function check(path: string, picture: string, text = "why") {
  const before = picture.replace(/^.*★.*\r?\n/m, "");
  const line = before.split("\n").findIndex((it) => it.startsWith("👉")) + 1;
  const original = before.replace("👉", "");
  const placement = await placeScar(path, original, line, { kind: "free", text });
  if (placement === "beside") {
    return assert.equal(before, picture, "it was kept beside the file");
  }

  const scarred = applyEdit(original, placement.edit);
  assert.equal(
    scarred,
    picture
      .replace("👉", "")
      .replace(/★(?=\s)/, "★why")
      .replace("★", "@kizu[free]: "),
  );
  const [found, ...others] = await findScars(path, scarred);
  assert.deepEqual([applyEdit(scarred, removalEdit(scarred, found)), others], [original, []]);
}

function cases(title: string, rows: [path: string, picture: string, text?: string][]) {
  describe(title, () => {
    for (const [path, picture, text] of rows) {
      it(`${path}: ${JSON.stringify(picture)}`, () => check(path, picture, text));
    }
  });
}

const each = (extensions: string, picture: string) =>
  extensions.split(" ").map((extension): [string, string] => [`a.${extension}`, picture]);

cases("a scar goes above its line, at its indentation, in the language's syntax", [
  ...each("rs ts js c cpp swift kt scala dart cs zig proto jsonc", "// ★\n👉int a;\n"),
  ["a.java", "class A {\n\t// ★\n👉\tint a;\n}\n"],
  ["a.go", "package a\n// ★\n👉var a int\n"],
  ...each("rb py sh toml tf r ex pl ps1 graphql nix", "# ★\n👉a = 1\n"),
  ...each("yaml yml", "a:\n  # ★\n👉  b: 1\n"),
  ...each("html xml svg", "<a>\n  <!-- ★ -->\n👉  <b></b>\n</a>\n"),
  ...each("css scss less", "a {\n  /* ★ */\n👉  color: red;\n}\n"),
  ...each("sql lua hs", "-- ★\n👉a = 1\n"),
  ["a.clj", "(a\n  ;; ★\n👉  b)\n"],
  ["a.erl", "%% ★\n👉a() -> 1.\n"],
  ["a.ini", "[a]\n; ★\n👉b = 1\n"],
  ["Makefile", "a:\n# ★\n👉\techo a\n"],
  ["docker/Dockerfile.dev", "FROM a\n# ★\n👉RUN b\n"],
  [".gitignore", "# ★\n👉  a\n"],
  ["A.PY", "if a:\r\n    # ★\r\n👉    b()\r\n"],
  ["a.js", "// ★\n👉"],
  ["a.js", "a();\n// ★\n👉"],
  ["a.js", "a();\n// ★\n👉b();"],
  ["a.js", "function a( {\n  if (b) {\n    // ★\n👉    c();\n  }\n"],
  ["a.js", "// An ordinary comment.\n// ★\n👉a();\n"],
]);

cases("an unknown kind of file gets # if it has a shebang or such comments", [
  ["run", "#!/usr/bin/env fish\n# ★\n👉echo a\n"],
  ["run", "#!/usr/bin/env -S node --no-warnings\n// ★\n👉a();\n"],
  ["run", "#!/usr/bin/python3.12\n# ★\na = '''\n👉b'''\n"],
  ["nginx.conf", "# Don't edit.\nserver {\n  # ★\n👉  listen 80;\n}\n"],
  ["a.conf", '# Settings\n# ★\na = "one\n👉two"\n'],
  ["a.conf", "👉a = 1\n"],
]);

cases("inside something that spans lines, a scar goes to the nearest safe place", [
  ["a.ts", "a();\n// ★\nb(`one\n👉two`);\n"],
  ["a.ts", "a();\n// ★\nb(`never closed\n👉c();\n"],
  ["a.py", 'a()\n# ★\nb = """\n👉two\n"""\n'],
  ["a.sh", "a\n# ★\ncat <<EOF\n👉one\nEOF\n"],
  ["a.sh", "a\n# ★\nb \\\n👉  c\n"],
  ["a.c", "int a;\n// ★\n/* one\n👉two */\n"],
  ["a.c", "// ★\n#define A \\\n👉  1\n"],
  ["a.yml", "a: 1\n# ★\nb: |\n  one\n👉  two\n"],
  ["a.yml", "b: |\n  one\n# ★\n👉c: 1\n"],
  ["a.jsx", "a = <p>\n  {/* ★ */}\n  one\n👉  two\n</p>;\n"],
  ["a.cs", 'class A {\n  // ★\n  string a = @"one\n👉two";\n}\n'],
  ["a.cs", 'class A {\n  // ★\n  string a = $"""\n👉  {b}\n  """;\n}\n'],
  ["a.ps1", 'a\n# ★\n$b = @"\n👉one\n"@\n'],
  ["a.ps1", 'a "$(b "it\'s") C:\\"\n# ★\nc "one `"\n👉two"\n'],
  ["a.ps1", "a\n# ★\n<# it's\n👉two #>\n"],
  ["a.ps1", "a\n# ★\nb `\n👉  -c\n"],
  ["a.swift", 'a()\n// ★\nlet b = #"""\n"""\n👉two\n"""#\n'],
  ["a.kt", "a()\n// ★\n/* one /* two */\n👉three */\n"],
  ["a.hs", "a = f' 1\n-- ★\n{- one\n👉two -}\n"],
  ["a.sql", "SELECT 1;\n-- ★\nDO $body$\n👉BEGIN END\n$body$;\n"],
  ["a.tf", "a = 1\n# ★\nb = <<-EOT\n👉  one\n  EOT\n"],
  ["Dockerfile", "FROM a\n# ★\nRUN <<EOF\n👉one\nEOF\n"],
  ["a.ini", "[a]\n; ★\nb =\n👉  one\n"],
  ["a.html", "<p>\n<!-- ★ -->\n{% if a >\n👉b %}\n</p>\n"],
  ["chart.yaml", "a:\n  {{- if .b }}\n👉  c: 1\n  {{- end }}\n"],
]);

cases("a line that works by its position keeps its effect", [
  ["a.sh", "👉#!/bin/sh\n# ★\na\n"],
  ["a.sh", "👉#!/bin/sh"],
  ["a.py", "👉#!/usr/bin/python\n# -*- coding: latin-1 -*-\n# ★\na\n"],
  ["a.xml", '👉<?xml version="1.0"?>\n<!-- ★ -->\n<a/>\n'],
  ["a.php", "👉<?php\n// ★\na();\n"],
  ["a.php", "👉<p><?= $a ?></p>\n"],
  ["a.md", "👉---\ntitle: a\n---\n<!-- ★ -->\nText\n"],
  ["a.md", "+++\n👉title = 1\n+++\n<!-- ★ -->\nText\n"],
  ["Dockerfile", "👉# syntax=docker/dockerfile:1\n# ★\nFROM a\n"],
  ["a.js", "👉/**\n * @jest-environment jsdom\n */\n// ★\na();\n"],
  ["a.ts", "a();\n// ★\n// @ts-expect-error\n👉b();\n"],
  ["a.ts", "a();\n// ★\n// eslint-disable-next-line a\n// prettier-ignore\n👉b();\n"],
  ["a.ts", "a();\n// ★\n/* eslint-disable-next-line a,\n   b */\n👉b();\n"],
  ["a.tsx", "<p>\n  {/* ★ */}\n  {/* @ts-expect-error */}\n👉  <A />\n</p>;\n"],
  ["a.py", "a()\n# ★\n# pylint: disable-next=a\n👉b()\n"],
  ["a.py", "a()  # type: ignore\n# ★\n👉b()\n"],
  ["a.ts", "// ★\na(); // @ts-ignore\n👉b();\n"],
  ["a.go", "package a\n// ★\n//go:embed a.txt\n👉var a string\n"],
  ["a.md", "<!-- ★ -->\n<!-- prettier-ignore -->\n👉Text\n"],
]);

const COMPONENT = (script: string, style: string) =>
  `<script lang="ts">\n${script}let a: A;\n</script>\n<style lang="scss">\n${style}a { b: c; }\n</style>\n`;

cases("a scar takes the comment syntax of its place", [
  ...each("vue svelte html", COMPONENT("// ★\n👉", "")),
  ...each("vue svelte html", COMPONENT("", "/* ★ */\n👉")),
  ["a.vue", "<template>\n  <p>\n    <!-- ★ -->\n    {{ a <\n👉    b }}\n  </p>\n</template>\n"],
  ["a.vue", "<!-- ★ -->\n<template>\n👉  <p />\n</template>\n"],
  ["a.vue", '<!-- ★ -->\n<template lang="pug">\ndiv\n👉  p\n</template>\n'],
  ["a.svelte", "{#if a}\n  <!-- ★ -->\n  <b on:click={() => {\n👉    c();\n  }} />\n{/if}\n"],
  ["a.html", '<p></p>\n<!-- ★ -->\n<script type="application/json">\n👉{}\n</script>\n'],
  ["a.html", "<script>\na();\n// ★\n👉</script>\n"],
  ["a.cs", "class A {\n    // ★\n👉    int a;\n}\n"],
  ["a.jsx", "a = <p>\n  {/* ★ */}\n👉  <b />\n</p>;\n"],
  ["a.jsx", "a = <p\n  // ★\n👉  b\n/>;\n"],
  ["a.jsx", "a = (\n  // ★\n👉  <p />\n);\n"],
]);

cases("in Markdown, a scar goes above the whole block", [
  ["a.md", "# A\n\n<!-- ★ -->\none\n👉two\n"],
  ["a.md", "# A\r\n\r\n<!-- ★ -->\r\n| a |\r\n|---|\r\n👉| 1 |\r\n"],
  ["a.md", "# A\n<!-- ★ -->\n1. one\n\n👉2. two\n"],
  ["a.md", "# A\n<!-- ★ -->\n```\none\n\n👉two\n```\n"],
  ["a.md", "# A\n<!-- ★ -->\n$$\none\n\n👉two\n$$\n"],
  ["a.md", "# A\n<!-- ★ -->\n!!! note\n\n👉    one\n"],
]);

cases("a file without comments is left alone", [
  ...each("json csv txt ipynb patch", "# a\n👉b\n"),
  ["README", "# A\n👉b\n"],
  ["a.js", "👉a();\rb();\r"],
  ["a.py", "# coding: ascii\n👉a\n", "なぜ"],
]);

cases("a scar's text stays one comment", [
  ["a.css", "/* ★a * / b */\n👉a {}\n", "a */ b"],
  ["a.jsx", "<p>\n{/* ★a * /} b */}\n👉</p>;\n", "a */} b"],
  ["a.md", "<!-- ★use --force - -> b -->\n👉a\n", "use --force --> b"],
  ["a.xml", "<!-- ★use - -force -->\n👉<a/>\n", "use --force"],
  ["a.js", "// ★a b c */\n👉a();\n", "a\r\nb\u2028c */"],
  ["a.c", "// ★see C:\\.\n👉int a;\n", "see C:\\"],
  ["a.java", "// ★see C:\\ users\n👉class A {}\n", "see C:\\users"],
  ["a.php", "<?php\n// ★drop ? >\n👉a();\n", "drop ?>"],
  ["a.html", "<script>\n// ★a < /script>\n👉a();\n</script>\n", "a </script>"],
]);

describe("placing a scar", () => {
  it("gives ask and reject their own text", async () => {
    const inserted = async (kind) => ((await placeScar("a.rs", "", 1, { kind })) as any).edit.text;
    assert.equal(await inserted("ask"), "// @kizu[ask]: explain this change\n");
    assert.equal(await inserted("reject"), "// @kizu[reject]: revert this change\n");
  });

  it("keeps it beside a file that is too large or too deeply nested to parse, or far inside a string", async () => {
    const ask = { kind: "ask" } as const;
    assert.equal(await placeScar("a.js", "a();\n".repeat(500_000), 1, ask), "beside");
    assert.equal(await placeScar("a.md", "> ".repeat(10_000), 1, ask), "beside");
    assert.equal(await placeScar("a.py", `a = """${"\n".repeat(500)}"""\n`, 250, ask), "beside");
  });

  it("refuses a line that is not there, no text, and too much text", async () => {
    await assert.rejects(placeScar("a.js", "a\n", 3, { kind: "ask" }), /a\.js has no line 3/);
    await assert.rejects(placeScar("a.js", "a\n", 0, { kind: "ask" }), /no line 0/);
    await assert.rejects(placeScar("a.js", "a\n", 1, { kind: "free", text: " \n" }), /no text/);
    await assert.rejects(placeScar("a.js", "a\n", 1, { kind: "free", text: "a".repeat(2001) }), /longer than 2000/);
  });
});
