import { mkdirSync, readFileSync, watch as watchFolder, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Watch, type WatchOptions } from "../../../src/core/watch/watch";
import { Repo, tempFolder, type Files } from "../../support/repo";

/** A watch on a real repository, with the test as its host. */
export class Watching {
  private constructor(
    readonly repo: Repo,
    readonly watch: Watch,
    private readonly trace: string,
  ) {}

  static async start(repo: Repo, options: WatchOptions = {}): Promise<Watching> {
    const trace = join(tempFolder(), "trace");
    const watch = await Watch.start(repo.root, { env: { ...repo.env, GIT_TRACE: trace }, ...options });
    writeFileSync(trace, "");
    return new Watching(repo, watch, trace);
  }

  /** With `files` committed. */
  static of(files: Files): Promise<Watching> {
    return Watching.start(Repo.empty().commit(files));
  }

  get state() {
    return this.watch.state;
  }

  get position() {
    return this.state.position!;
  }

  get place(): string {
    return `${this.position.file.path}:${this.position.line}`;
  }

  get list(): string[] {
    return this.state.files.map(({ status, path, added, removed }) => `${status} ${path} +${added} -${removed}`);
  }

  /** The git commands that the watch has run since it started, or since this was last asked. */
  takeCommands(): string[] {
    const commands = [...readFileSync(this.trace, "utf8").matchAll(/built-in: git (\S+)/g)].map(([, name]) => name);
    writeFileSync(this.trace, "");
    return commands.sort();
  }

  file(path: string) {
    return this.state.files.find((file) => file.path === path)!;
  }

  bytes(path: string): Buffer {
    return readFileSync(this.repo.path(path));
  }

  async report(...paths: string[]): Promise<void> {
    paths.forEach((path) => this.watch.report(this.repo.path(path)));
    await this.watch.catchUp();
  }

  async write(files: Files): Promise<void> {
    this.repo.write(files);
    await this.report(...Object.keys(files));
  }

  async git(...args: string[]): Promise<void> {
    this.repo.git(...args);
    await this.report(".git/index", ".git/HEAD");
  }

  async revertAll(): Promise<number> {
    let count = 0;
    for (; this.state.position; count++) {
      await this.watch.revert(this.position);
    }
    return count;
  }

  /** Reports real events from git's folders, until the returned function is called. */
  listenToGit(): () => void {
    const watchers = this.watch.gitFolders.map((folder) =>
      watchFolder(folder, (_, name) => this.watch.report(join(folder, name!))),
    );
    return () => watchers.forEach((watcher) => watcher.close());
  }
}

export async function until(condition: () => unknown): Promise<void> {
  for (const deadline = Date.now() + 20_000; !condition(); await sleep(5)) {
    if (Date.now() > deadline) {
      throw new Error(`Never true: ${condition}`);
    }
  }
}

/** Lines "1" to `count`, each replaced by what `edits` has for its number. An empty text drops the line. */
export function numbered(count: number, edits: Record<number, string> = {}): string {
  return Array.from({ length: count }, (_, index) => edits[index + 1] ?? `${index + 1}\n`).join("");
}

export function manyFiles(count: number, pathOf: (index: number) => string, content = "x\n"): Files {
  return Object.fromEntries(Array.from({ length: count }, (_, index) => [pathOf(index), content]));
}

export function nestedRepo(repo: Repo, path: string): Repo {
  mkdirSync(repo.path(path), { recursive: true });
  const nested = new Repo(repo.path(path));
  nested.git("init", "--quiet");
  return nested.commit({ inner: "1\n" });
}
