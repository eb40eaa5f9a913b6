import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { COMMANDS, DEFAULT_BINDINGS, parseKey } from "../../../../src/cli/kizu/view/config/bindings";
import { loadConfig } from "../../../../src/cli/kizu/view/config/load";
import { COLOR_NAMES } from "../../../../src/cli/kizu/view/config/palette";
import { parseConfig } from "../../../../src/cli/kizu/view/config/parse";
import { editorCommand } from "../../../../src/cli/kizu/view/run-editor";
import { cells, fit, widthOf, wrap } from "../../../../src/cli/kizu/view/tty/cells";
import { readInput } from "../../../../src/cli/kizu/view/tty/input";
import { Viewport } from "../../../../src/cli/kizu/view/viewport";
import { Repo } from "../../../support/repo";

const SEEDED = { seed: 9, numRuns: 200 };

describe("config.toml", () => {
  it("reads the same however it is saved or its tables are spelled", async () => {
    const text =
      '# 設定\ntheme = "light"\ncolors = { added = "Bright-Green", text = "none", match = "#AbC" }\nkeys.nextHunk = "Shift+J"\n';
    for (const saved of [text, `\ufeff${text.replaceAll("\n", "\r\n")}`, Buffer.from(`\ufeff${text}`, "utf16le")]) {
      const { root } = new Repo().write({ "kizu/config.toml": saved });
      const { theme, colors, keys } = await loadConfig({ XDG_CONFIG_HOME: root, HOME: root });
      assert.deepEqual(
        [theme, colors, keys.nextHunk, keys.down],
        ["light", { added: "greenBright", text: undefined, match: "#aabbcc" }, ["J"], ["down"]],
      );
    }
  });

  it("lets a file keep the hunt's key for another action", () => {
    const { keys } = parseConfig('[keys]\npage_up = "b"', "f");
    assert.deepEqual([keys.pageUp, keys.lookForBugs], [["b"], []]);
  });

  const mistakes: [string, RegExp][] = [
    ["\n[keys]\nask = a", /^f:3: This is not valid TOML/],
    ['theme\u3000= "dark"', /^f:1: .*full-width space/],
    ['mouse = "no"\nthem = 1', /^f:1: mouse should be true or false.*\nf:2: There is no setting them/],
    ['[keys]\n\nasc = "a"', /^f:3: There is no action asc. There are: next_hunk/],
    ['[keys]\nask = ["a", "ctrl+c"]', /^f:2: "ctrl\+c" is not a key/],
    ['[keys]\nask = "x"', /^f:2: "x" is also the key of revert/],
    ['[keys]\nask = "z"\nquit = "z"', /^f:3: "z" is also the key of ask[^\n]*$/],
    ['[keys]\neditor = "vi"', /^f:2: editor is no part of \[keys\]/],
    ["[colors]\nadded = 256", /^f:2: 256 is not a colour/],
  ];
  for (const [text, message] of mistakes) {
    it(`names the line of the mistake in ${JSON.stringify(text)}`, () => {
      assert.throws(() => parseConfig(text, "f"), { message });
    });
  }

  it("lets two actions swap their keys", () => {
    const { keys } = parseConfig('[keys]\nask = "r"\nreject = "a"\nundo = []', "f");
    assert.deepEqual([keys.ask, keys.reject, keys.undo], [["r"], ["a"], []]);
  });

  it("is described whole in the manual, with an example that works", () => {
    const manual = readFileSync(join(__dirname, "../../../../docs/terminal.md"), "utf8");
    for (const name of [...COMMANDS, ...COLOR_NAMES]) {
      assert.ok(manual.includes(`\`${name.replace(/[A-Z]/g, (it) => `_${it.toLowerCase()}`)}\``), name);
    }
    assert.equal(parseConfig(/```toml\n([^`]+)/.exec(manual)![1], "f").mouse, false);
  });
});

describe("the terminal's input", () => {
  async function read(bytes: string): Promise<unknown[]> {
    const stream = new PassThrough();
    const events: unknown[] = [];
    readInput(stream, (event) => events.push(event.kind === "key" ? event.name : event));
    for (const byte of Buffer.from(bytes)) stream.write(Buffer.of(byte));
    await setImmediate();
    return events;
  }

  it("names keys as the configuration does", async () => {
    const names = ["R", "space", "j", "ctrl+d", "alt+x", "alt+X", "shift+tab", "ctrl+left", "f5", "enter"];
    assert.deepEqual(await read("R ｊ\x04\x1bx\x1bX\x1b[Z\x1b[1;5D\x1b[15~\r"), names);
    const all = [...names, ...Object.values(DEFAULT_BINDINGS).flat()];
    assert.deepEqual(all.map(parseKey), all);
  });

  it("takes no letter of the terminal's own words for a key, however they are cut up", async () => {
    assert.deepEqual(
      await read("\x1b]11;rgb:fafa/caca/aaaa\x1b\\\x1b]11;rgb:1a/1c/00\x07\x1b[<0;300;2M\x1b[<0;3;2m\x1b[Oq"),
      [
        { kind: "background", isLight: true },
        { kind: "background", isLight: false },
        { kind: "mouse", action: "click", column: 299, row: 1 },
        "q",
      ],
    );
  });
});

describe("text on the screen", () => {
  it("fits its columns, loses nothing when wrapped, and holds no control character", () => {
    const unit = fc.oneof(
      fc.constantFrom(..."a \t日ｶﾞ😀\u0301\u200d\x1b\x9b\r\n"),
      fc.string({ unit: "binary", maxLength: 1 }),
    );
    const property = fc.property(fc.string({ unit, maxLength: 60 }), fc.integer({ min: 4, max: 30 }), (text, width) => {
      const line = cells(text);
      assert.doesNotMatch(line.map((cell) => cell.text).join(""), /\p{Cc}/u);
      assert.equal(widthOf(fit(line, width)), width);
      assert.deepEqual(wrap(line, width).flat(), line);
      assert.ok(wrap(line, width).every((part) => part.length === 1 || widthOf(part) <= width));
    });
    fc.assert(property, SEEDED);
  });

  const textOf = (line: { text: string }[]) => line.map(({ text }) => text).join("");

  it("spells out what hides behind a character, and leaves emoji and scripts whole", () => {
    assert.equal(textOf(cells("`\ufe01\u{e0151}`a\u200d")), "`\\u{fe01}\\u{e0151}`a\\u{200d}");
    assert.equal(textOf(cells("😀\ufe01\ufe02")), "😀\\u{fe01}\\u{fe02}");
    for (const text of ["👩‍👩‍👧", "1\ufe0f\u20e3", "⚠\ufe0f", "葛\u{e0100}", "می\u200cرود", "e\u0301"]) {
      assert.equal(textOf(cells(text)), text);
    }
  });

  it("starts no line with a Japanese full stop", () => {
    assert.deepEqual(wrap(cells("猫である。名前"), 8).map(textOf), ["猫であ", "る。名前"]);
  });

  it("keeps the cursor's row in sight, and measures only rows near it", () => {
    const rows = Array(20_000).fill({});
    const move = fc.record({
      index: fc.oneof(fc.nat(40), fc.nat(19_999)),
      isLeap: fc.boolean(),
      scroll: fc.integer({ min: -50, max: 50 }),
    });
    const property = fc.property(fc.array(move), fc.integer({ min: 4, max: 50 }), (moves, height) => {
      const viewport = new Viewport();
      for (const { index, isLeap, scroll } of moves) {
        let asked = 0;
        viewport.scroll(scroll);
        const top = viewport.topFor({
          key: "a",
          rows,
          index,
          isJump: isLeap,
          height,
          heightOf: (at) => (asked++, 1 + (at % 3)),
        });
        const used = rows.slice(top, index + 1).reduce((sum, _, offset) => sum + 1 + ((top + offset) % 3), 0);
        assert.ok(top >= 0 && top <= index && used <= height && asked < 4 * height);
      }
    });
    fc.assert(property, SEEDED);
  });
});

(process.platform === "win32" ? describe.skip : describe)("the editor's command", () => {
  it("puts the line where each editor wants it", () => {
    const commands = [undefined, '"/my apps/code" -w', 'mate -l {line} "{file}"'].map((it) => editorCommand(it, 7, {}));
    assert.deepEqual(commands, [
      'vi +7 "$KIZU_FILE"',
      '"/my apps/code" -w --goto "$KIZU_FILE":7',
      'mate -l 7 "$KIZU_FILE"',
    ]);
  });
});
