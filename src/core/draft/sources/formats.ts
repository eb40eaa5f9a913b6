// The files in which teams write their conventions, known by their paths.

export interface Format {
  /** Its group, if it has one, is the folder that the file governs. */
  path: RegExp;
  /** Whether `@path` in it takes in another file. */
  imports?: boolean;
  /** The part that holds conventions, if not all of it does. */
  part?: "checklist" | "path-instructions";
}

/** Those that are written for a reviewer or an agent come first. */
const FORMATS: Format[] = [
  { path: /^(?:(.+?)\/)??(?:\.claude\/)?CLAUDE\.md$/, imports: true },
  { path: /^(?:(.+)\/)?(?:AGENTS|GEMINI)\.md$/, imports: true },
  { path: /^(?:(.+)\/)?(?:REVIEW\.md|\.cursor\/BUGBOT\.md|\.cursorrules)$/ },
  { path: /^(?:(.+)\/)?\.claude\/rules\/.+\.md$/, imports: true },
  { path: /^(?:(.+)\/)?\.cursor\/rules(?:\/.+)?\.mdc$/ },
  { path: /^\.github\/(?:copilot-instructions|instructions\/.+\.instructions)\.md$/ },
  { path: /^(?:\.clinerules(?:\/[^/]+\.md)?|\.windsurfrules|\.gemini\/styleguide\.md)$/ },
  { path: /^\.coderabbit\.ya?ml$/, part: "path-instructions" },
  { path: /^(?:\.github\/|docs\/|(.+)\/)?CONTRIBUTING\.(?:md|rst|txt)$/ },
  { path: /^(?:\.github\/|docs\/)?contributing\.(?:md|rst|txt)$/i },
  { path: /^(?:\.github\/|\.gitea\/|docs\/)?pull_request_template(?:\/[^/]+)?\.md$/i, part: "checklist" },
  { path: /^\.gitlab\/merge_request_templates\/[^/]+\.md$/, part: "checklist" },
];

export interface ConventionFile {
  path: string;
  folder: string;
  format: Format;
}

export function conventionFileAt(path: string): ConventionFile | undefined {
  const format = FORMATS.find((it) => it.path.test(path));
  return format && { path, folder: format.path.exec(path)?.[1] ?? "", format };
}

/** The convention files among `paths`, outermost first. */
export function conventionFilesIn(paths: string[]): ConventionFile[] {
  return paths
    .filter((path) => !/(^|\/)(node_modules|vendor|third_party)\//.test(path))
    .flatMap((path) => conventionFileAt(path) ?? [])
    .sort((a, b) => a.folder.localeCompare(b.folder) || FORMATS.indexOf(a.format) - FORMATS.indexOf(b.format));
}

export function isDocument(path: string): boolean {
  return /\.(md|mdx|mdc|markdown|rst|adoc|txt)$/i.test(path);
}
