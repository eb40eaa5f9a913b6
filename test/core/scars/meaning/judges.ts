import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { marked } from "marked";
import ts from "typescript";
import { parseAllDocuments } from "yaml";

/** A language's own tool, and where real files in that language may be found. */
export interface Judge {
  extension: string;
  /** The program that has to be installed. */
  needs?: string;
  folders(): (string | undefined)[];
  /** The program that the tool sees in each file, or null where it rejects the file. */
  see(files: string[]): (string | null)[] | Promise<(string | null)[]>;
}

export function output(program: string, args: string[], env = {}): string | null {
  const { status, stdout } = spawnSync(program, args, {
    encoding: "latin1",
    maxBuffer: 1e9,
    env: { ...process.env, ...env },
  });
  return status === 0 ? stdout : null;
}

const modules = () => [join(__dirname, "../../../../node_modules")];
const said = (program: string, ...args: string[]) => output(program, args)?.trim();
const script = (name: string) => join(__dirname, "tools", name);

/** One process for all files, which prints a line for each: a digest, or nothing. */
function batch(program: string, ...args: string[]): Judge["see"] {
  return (files) => {
    const lines = output(program, [...args, ...files])?.split(/\r?\n/) ?? [];
    return files.map((_, index) => lines[index] || null);
  };
}

function inProcess(see: (text: string, file: string) => string | Promise<string>): Judge["see"] {
  const attempt = async (file: string) => see(readFileSync(file, "utf8"), file);
  return (files) => Promise.all(files.map((file) => attempt(file).catch(() => null)));
}

function each(see: (file: string) => string | null | undefined): Judge["see"] {
  return (files) => files.map((file) => see(file) ?? null);
}

const compiled = inProcess((text, file) => {
  const loader = file.replace(/.*\./, "") as "js";
  return transformSync(text, { loader, minifyWhitespace: true, legalComments: "none" }).code;
});

const typed = inProcess((text, file) =>
  ts.createPrinter({ removeComments: true }).printFile(ts.createSourceFile(file, text, ts.ScriptTarget.Latest)),
);

/** The tree of one of Prettier's parsers, which are PostCSS, graphql-js and Angular's, without comments and positions. */
function prettierTree(parser: string) {
  const POSITIONS =
    /^(source|sourceIndex|raws|loc|parent|inputs|.*Span|comments|tokens|range|start|end|indexes|lastEach)$/;
  const isComment = (node: any) => /comment/.test(node?.type ?? "");
  return inProcess(async (text) => {
    const { ast } = await ((await import("prettier")) as any).__debug.parse(text, { parser });
    return JSON.stringify(ast, (key, value) =>
      POSITIONS.test(key) ? undefined : Array.isArray(value) ? value.filter((node) => !isComment(node)) : value,
    );
  });
}

const page = inProcess((text) =>
  marked
    .parse(text, { async: false })
    .replace(/<!-- @kizu.* -->\s*/g, "")
    .replace(/>\s+(?=<|$)/g, ">"),
);

const python = () => said("python3", "-c", "import os; print(os.path.dirname(os.__file__))");
const preprocessed = each((file) =>
  output("gcc", ["-x", "c++", "-fpreprocessed", "-dD", "-E", "-P", "-w", file])?.replace(/\n\s*/g, "\n").trim(),
);

export const JUDGES: Record<string, Judge> = {
  JavaScript: { extension: ".js", folders: modules, see: compiled },
  JSX: { extension: ".jsx", folders: modules, see: compiled },
  TypeScript: { extension: ".ts", folders: modules, see: typed },
  TSX: { extension: ".tsx", folders: modules, see: compiled },
  CSS: { extension: ".css", folders: () => [...modules(), "/usr/share", python()], see: compiled },
  SCSS: { extension: ".scss", folders: modules, see: prettierTree("scss") },
  GraphQL: { extension: ".graphql", folders: modules, see: prettierTree("graphql") },
  Markdown: { extension: ".md", folders: modules, see: page },
  YAML: {
    extension: ".yml",
    folders: modules,
    see: inProcess((text) => JSON.stringify(parseAllDocuments(text).map((it) => [it.toJS(), it.errors.length]))),
  },
  HTML: {
    extension: ".html",
    needs: "python3",
    folders: () => [...modules(), python(), "/usr/share"],
    see: batch("python3", script("see.py")),
  },
  Python: { extension: ".py", needs: "python3", folders: () => [python()], see: batch("python3", script("see.py")) },
  TOML: {
    extension: ".toml",
    needs: "python3",
    folders: () => [python(), ...modules()],
    see: batch("python3", script("see.py")),
  },
  XML: {
    extension: ".xml",
    needs: "python3",
    folders: () => ["/usr/share", python()],
    see: batch("python3", script("see.py")),
  },
  SQL: { extension: ".sql", needs: "python3", folders: () => [], see: batch("python3", script("see.py")) },
  Bash: {
    extension: ".sh",
    needs: "bash",
    folders: () => ["/usr/share", "/usr/lib", "/etc/profile.d"],
    see: each((file) => output("bash", ["--pretty-print", file])?.replace(/^\n+/gm, "")),
  },
  "C and C++": { extension: ".h", needs: "gcc", folders: () => ["/usr/include"], see: preprocessed },
  Rust: {
    extension: ".rs",
    needs: "rustc",
    folders: () => [said("rustc", "--print", "sysroot")?.concat("/lib/rustlib/src")],
    see: each((file) =>
      output("rustc", ["--edition=2021", "-Zunpretty=ast-tree", file], { RUSTC_BOOTSTRAP: "1" })?.replace(
        /\S+\.rs:\d+:\d+: \d+:\d+|no-location/g,
        "",
      ),
    ),
  },
  Java: { extension: ".java", needs: "javac", folders: () => [], see: batch("java", script("See.java")) },
  Go: {
    extension: ".go",
    needs: "go",
    folders: () => [said("go", "env", "GOROOT")?.concat("/src")],
    see: batch("go", "run", script("see.go"), "--"),
  },
  Ruby: {
    extension: ".rb",
    needs: "ruby",
    folders: () => [said("ruby", "-e", 'print RbConfig::CONFIG["rubylibdir"]')],
    see: batch("ruby", script("see.rb")),
  },
  PHP: {
    extension: ".php",
    needs: "php",
    folders: () => [said("php", "-r", "echo PHP_LIBDIR;")],
    see: batch("php", script("see.php")),
  },
  Lua: {
    extension: ".lua",
    needs: "luac",
    folders: () => ["/usr/share"],
    see: each((file) => output("luac", ["-p", "-l", "-l", file])?.replace(/0x\w+|\[\d+\]|<.*>/g, "")),
  },
  Perl: {
    extension: ".pm",
    needs: "perl",
    folders: () => [said("perl", "-MConfig", "-e", "print $Config{privlib}")?.concat("/")],
    see: each((file) =>
      // Such a program knows where it stands, so no copy of it is the same.
      /__(FILE|LINE)__/.test(readFileSync(file, "latin1"))
        ? null
        : output("perl", ["-MO=-qq,Deparse", file], { PERL_HASH_SEED: "1", PERL_PERTURB_KEYS: "0" }),
    ),
  },
  Make: { extension: ".mk", needs: "make", folders: () => [], see: each((file) => output("make", ["-n", "-f", file])) },
};
