// Reads convention files. They are not trusted: one may be a link, a secret, or very large.
import { posix, resolve } from "node:path";
import { t } from "@vscode/l10n";
import type { Project } from "../../git/repository";
import { skipsOnDisk } from "../../review";
import { SKIP_REASONS } from "../../review/result";
import type { Checklist } from "../../rules";
import { readDisk } from "../../storage/disk";
import { KanzakiError, messageOf } from "../../system/error";
import { confine, pathFrom, statsAt } from "../../system/files";
import { decodeSettings } from "../../text/decode-lines";
import { conventionFileAt, conventionFilesIn, isDocument } from "./formats";
import { passagesOf, type Passage } from "./passages";
import { EVERYWHERE, type Scope } from "./scope";

/** A file to read, and what it is for unless it says otherwise. */
export interface SourcePlace {
  path: string;
  scope: Scope;
}

export interface Source extends SourcePlace {
  passages: Passage[];
}

const MAX_SOURCE_BYTES = 200_000;
/** As in Claude Code. */
const MAX_IMPORT_HOPS = 4;
/** One person's own guide may be kept out of git. */
const ROOT_GUIDES = ["CLAUDE.md", "AGENTS.md"];

/** Reads each file once, whichever links and imports lead to it. */
export class SourceReader {
  /** Why each file that was asked for was not read. */
  readonly unread = new Map<string, string>();
  private readonly opened = new Set<string>();
  private readonly askedFor = new Set<string>();
  private readonly listed: Set<string>;

  constructor(
    private readonly project: Project,
    private readonly checklist: Checklist & { paths: string[] },
  ) {
    this.listed = new Set(checklist.paths);
  }

  /** Whether git lists the file. It does not if the file is ignored. */
  isListed(path: string): boolean {
    return this.listed.has(path);
  }

  wasAskedFor(path: string): boolean {
    return this.askedFor.has(path);
  }

  /** The project's convention files. */
  find(): SourcePlace[] {
    return conventionFilesIn([...new Set([...this.checklist.paths, ...ROOT_GUIDES])])
      .filter(({ path }) => statsAt(resolve(this.project.root, path)))
      .map(({ path }) => placeOf(path));
  }

  /** The files at a path that the user gave. A folder stands for its convention files, or else for its documents. */
  findAt(path: string): SourcePlace[] {
    const stats = statsAt(confine(this.project.root, path));
    const isInside = (it: string) => path === "" || it.startsWith(`${path}/`);
    const known = this.find().filter((place) => isInside(place.path));
    const inFolder = known.length > 0 ? known : this.checklist.paths.filter(isInside).filter(isDocument).map(placeOf);
    const places = stats?.isDirectory() ? inFolder : stats ? [placeOf(path)] : [];
    if (places.length === 0) {
      throw new KanzakiError("bad-input", t`There is no document at ${path}. Check the path.`);
    }
    return places;
  }

  /** With the files that they import. Those that were read before are left out. */
  async read(places: SourcePlace[], hops = MAX_IMPORT_HOPS): Promise<Source[]> {
    const targets = places.flatMap((place) => {
      this.askedFor.add(place.path);
      try {
        return { ...place, target: this.targetOf(place.path) };
      } catch (error) {
        return this.skip(place.path, messageOf(error));
      }
    });
    const paths = targets.flatMap(({ path, target }) => [path, target]);
    const skips = await skipsOnDisk(this.project, [...new Set(paths)], this.checklist);

    const sources: Source[] = [];
    for (const { path, scope, target } of targets) {
      const skip = skips.get(path) ?? skips.get(target);
      if (skip) {
        this.skip(path, t`${path} is not sent: ${SKIP_REASONS[skip]()}.`);
      } else if (!this.opened.has(target)) {
        this.opened.add(target);
        const passages = await this.passagesAt(target, scope, path).catch((error: unknown) =>
          this.skip(path, messageOf(error)),
        );
        sources.push({ path: target, scope, passages });
      }
    }
    const imports = hops === 0 ? [] : sources.flatMap((source) => this.importsOf(source, hops < MAX_IMPORT_HOPS));
    return [...sources, ...(imports.length > 0 ? await this.read(imports, hops - 1) : [])];
  }

  /** The documents that a passage links to or names, and that have not been read. */
  namedIn({ path, text }: Passage): string[] {
    const names = text.split(/[\s()[\]<>`"'*#,;:|@（）「」、。]+/).map((name) => name.replace(/\.$/, ""));
    const named = names.filter(isDocument).flatMap((name) => this.resolveName(name, path) ?? []);
    return [...new Set(named)].filter((it) => !this.opened.has(it) && !this.unread.has(it));
  }

  private importsOf({ path, passages }: Source, isImported: boolean): SourcePlace[] {
    if (!isImported && !conventionFileAt(path)?.format.imports) {
      return [];
    }
    return passages.flatMap(({ text, scope }) =>
      [...text.replace(/```[^]*?```|`[^`]*`/g, "").matchAll(/(?<!\S)@([^\s,;)]*\w)/g)].flatMap(([, name = ""]) => {
        const imported = isDocument(name) ? this.resolveName(name, path) : undefined;
        return imported === undefined ? [] : { path: imported, scope };
      }),
    );
  }

  /** Only a file that git lists can be named, so a document cannot have an ignored file sent. */
  private resolveName(name: string, from: string): string | undefined {
    const inRepository = name.replace(/^\/\/.*?\/blob\/[^/]+/, "").replaceAll("%20", " ");
    const folders = inRepository.startsWith("/") ? ["."] : [posix.dirname(from), "."];
    return folders.map((folder) => posix.join(folder, inRepository)).find((path) => this.listed.has(path));
  }

  /** A link is followed to a file of the repository, as from CLAUDE.md to AGENTS.md. */
  private targetOf(path: string): string {
    const { root } = this.project;
    const target = pathFrom(root, confine(root, path));
    if (target !== path && !this.listed.has(target) && !ROOT_GUIDES.includes(target)) {
      throw new KanzakiError("unsafe-path", t`${path} is a link to a file that git does not list.`);
    }
    // The name is written into a comment and a heading.
    if (/[`\p{Cc}]|-->|<!--/u.test(path + target)) {
      throw new KanzakiError("unsafe-path", t`The name of ${path} cannot be written in a rules file.`);
    }
    return target;
  }

  private async passagesAt(path: string, scope: Scope, foundAs: string): Promise<Passage[]> {
    const item = readDisk(this.project.root, path, MAX_SOURCE_BYTES);
    if (item.kind === "oversized") {
      throw new KanzakiError("too-large", t`${path} is larger than ${MAX_SOURCE_BYTES / 1000} kB. Split it.`);
    }
    if (item.kind !== "file" && item.kind !== "absent") {
      throw new KanzakiError("bad-input", t`${path} is not sent: ${SKIP_REASONS.unreadable()}.`);
    }
    const text = item.kind === "file" ? await decodeSettings(item.bytes, path) : "";
    return passagesOf(path, text, scope, conventionFileAt(foundAs)?.format.part);
  }

  private skip(path: string, reason: string): never[] {
    this.unread.set(path, reason);
    return [];
  }
}

function placeOf(path: string): SourcePlace {
  return { path, scope: { ...EVERYWHERE, folder: conventionFileAt(path)?.folder ?? "" } };
}
