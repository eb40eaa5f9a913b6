import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

/** A null deletes the file. */
export type Files = Record<string, string | Buffer | null>;

// The native call also spells out the short names of Windows, as git does.
const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), "kanzaki-test-")));
process.once("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

// Otherwise each commit starts a second process for maintenance, and waits for the disk.
const GIT_CONFIG = `[user]
name = Test
email = test@example.com
[maintenance]
auto = false
[core]
fsync = none
`;

export function tempFolder(): string {
  return mkdtempSync(join(scratch, "t-"));
}

/** A real git repository in a temporary folder, with a home folder of its own. */
export class Repo {
  /** All that a program started for this repository inherits. */
  readonly env;

  constructor(
    readonly root = tempFolder(),
    readonly home = tempFolder(),
  ) {
    const { PATH, PATHEXT, SystemRoot } = process.env;
    this.env = { PATH, PATHEXT, SystemRoot, HOME: home, USERPROFILE: home, GIT_CONFIG_NOSYSTEM: "1" };
    writeFileSync(join(this.home, ".gitconfig"), GIT_CONFIG);
  }

  static empty(): Repo {
    const repo = new Repo();
    repo.git("init", "--quiet", "--initial-branch=main");
    return repo;
  }

  /** With `rules` and `files` committed. */
  static with(rules: string, files: Files = {}): Repo {
    return Repo.empty().commit({ ".kanzaki/rules.md": rules, ...files });
  }

  /** A linked worktree on a new branch, for the same user. Its folder has the branch's name. */
  addWorktree(branch: string): Repo {
    const linked = new Repo(join(tempFolder(), branch), this.home);
    this.git("worktree", "add", "--quiet", "-B", branch, linked.root);
    return linked;
  }

  git(...args: string[]): string {
    return execFileSync("git", args, { cwd: this.root, env: this.env, encoding: "utf8", stdio: "pipe" });
  }

  path(path: string): string {
    return resolve(this.root, path);
  }

  read(path: string): string {
    return readFileSync(this.path(path), "utf8");
  }

  write(files: Files): this {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(path)), { recursive: true });
      if (content === null) {
        rmSync(this.path(path));
      } else {
        writeFileSync(this.path(path), content);
      }
    }
    return this;
  }

  stage(files: Files): this {
    this.write(files).git("--literal-pathspecs", "add", "--all", "--force", "--", ...Object.keys(files));
    return this;
  }

  commit(files: Files): this {
    this.stage(files).git("commit", "--quiet", "--allow-empty", "--message", "Change");
    return this;
  }
}

/** Distinct lines of filler. */
export function filler(count: number, name = "line"): string {
  return Array.from({ length: count }, (_, index) => `const ${name}${index + 1} = ${index + 1};\n`).join("");
}
