import * as grammars from "./grammars";
import type { Language, CommentLayout } from "./layout";
import { markdown } from "./markdown";
import { html, svelte, vue, xml } from "./markup";
import { yaml } from "./yaml";
import * as lexicons from "./lexicons";

/** A file that has no comments, or whose `#` is something else. */
const NONE = undefined;

/** Each language, its extensions and file names, and the programs that a shebang can name. All in lower case. */
const LANGUAGES: [Language | undefined, names: string, interpreters?: string][] = [
  [grammars.javascript, ".js .mjs .cjs .jsx", "node nodejs zx"],
  [grammars.typescript, ".ts .mts .cts", "deno bun tsx ts-node"],
  [grammars.tsx, ".tsx"],
  [grammars.python, ".py .pyi .pyw .bzl .bazel .star", "python pypy uv"],
  [grammars.ruby, ".rb .rake .gemspec .podspec .ru gemfile rakefile podfile vagrantfile brewfile", "ruby"],
  [grammars.go, ".go"],
  [grammars.rust, ".rs", "rust-script cargo"],
  [grammars.java, ".java", "java"],
  [grammars.csharp, ".cs .csx", "dotnet"],
  [grammars.cpp, ".c .h .cc .cpp .cxx .hh .hpp .hxx .ino .cu .cuh"],
  [grammars.php, ".php .phtml", "php"],
  [grammars.bash, ".sh .bash .zsh .ksh .bats .bashrc .zshrc .profile", "sh bash dash zsh ksh ash"],
  [lexicons.powershell, ".ps1 .psm1 .psd1", "pwsh"],
  [grammars.css, ".css"],
  [yaml, ".yaml .yml"],
  [markdown, ".md .markdown .mdc"],
  [html, ".html .htm"],
  [vue, ".vue"],
  [svelte, ".svelte"],
  [xml, ".xml .svg .xhtml .xsd .xsl .xslt .xaml .plist .csproj .fsproj .vbproj .props .targets .resx"],
  [lexicons.scss, ".scss .less .pcss"],
  [lexicons.swift, ".swift", "swift"],
  [lexicons.kotlin, ".kt .kts .scala .sbt", "kotlin scala"],
  [lexicons.dart, ".dart", "dart"],
  [lexicons.groovy, ".groovy .gradle jenkinsfile", "groovy"],
  [lexicons.zig, ".zig"],
  [lexicons.cLike, ".mm .proto .sol .prisma .glsl .hlsl .wgsl .jsonc .json5 go.mod"],
  [lexicons.sql, ".sql"],
  [lexicons.lua, ".lua .luau", "lua luajit"],
  [lexicons.haskell, ".hs .elm .purs", "runghc runhaskell stack"],
  [lexicons.toml, ".toml pipfile"],
  [lexicons.terraform, ".tf .tfvars .hcl"],
  [lexicons.graphql, ".graphql .gql"],
  [lexicons.makefile, ".mk makefile gnumakefile", "make"],
  [lexicons.dockerfile, ".dockerfile dockerfile containerfile"],
  [lexicons.ini, ".ini .editorconfig setup.cfg"],
  [lexicons.lineList, ".gitignore .gitattributes .dockerignore .npmignore .properties codeowners requirements.txt"],
  [lexicons.perl, ".pl .pm", "perl"],
  [lexicons.nix, ".nix"],
  [lexicons.lisp, ".clj .cljs .cljc .edn .el .lisp .scm", "bb"],
  [lexicons.erlang, ".erl .hrl", "escript"],
  [lexicons.hashed, ".r .ex .exs .jl .cmake .fish cmakelists.txt"],
  [NONE, ".json .jsonl .ndjson .ipynb .map .csv .tsv .txt .text .log .lock .snap .diff .patch .pem .golden"],
  [NONE, ".mdx .rst .adoc .org .rmd .qmd .tex .astro readme license changelog notice authors"],
  [NONE, ".j2 .jinja .tpl .tmpl .hbs .mustache .liquid .erb .ejs .njk .twig .template"],
];

function tableOf(column: 1 | 2): Map<string, Language | undefined> {
  return new Map(LANGUAGES.flatMap((row) => row[column]?.split(" ").map((key) => [key, row[0]] as const) ?? []));
}

const byName = tableOf(1);
const byInterpreter = tableOf(2);

/** Undefined for a file that cannot have a comment. */
export function languageOf(path: string, text: string): Language | undefined {
  const name = path.toLowerCase().replace(/^.*[\\/]/s, "");
  const key = [name, name.replace(/^.*\./s, "."), /^dockerfile(?=\.)/.exec(name)?.[0]].find(
    (it) => it && byName.has(it),
  );
  if (key) {
    return byName.get(key);
  }

  const shebang = /^#!(.*)/.exec(text)?.[1];
  const programs = shebang?.split(/[\s/]/).map((word) => word.replace(/[\d.]+$/, ""));
  const interpreter = programs?.find((program) => byInterpreter.has(program));
  if (interpreter) {
    return byInterpreter.get(interpreter);
  }
  return shebang !== undefined || /^[ \t]*# \S/m.test(text) ? lexicons.hashed : undefined;
}

/** Undefined for a text that is nested too deeply for its parser. */
export async function layoutOf(language: Language | undefined, text: string): Promise<CommentLayout | undefined> {
  try {
    // Some grammars would read everything after a lone CR as part of the same comment.
    return await language?.read(text.replace(/\r(?!\n)/g, "\n"));
  } catch (error) {
    if (error instanceof RangeError) {
      return undefined;
    }
    throw error;
  }
}
