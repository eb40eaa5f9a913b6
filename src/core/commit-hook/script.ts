// The shell code that Kanzaki puts in a hook.
import { RULES_PATH } from "../rules";
import { shellQuote } from "../system/shell-word";

const CHECK = "check --if-rules";

/** For a manager's settings. Others check those out, so it holds no path of this machine. */
export const REVIEW_COMMAND = `PATH="node_modules/.bin:$PATH" kanzaki ${CHECK}`;

export const BLOCK = /# kanzaki: start\r?\n[^]*?# kanzaki: end\r?\n/;

/** Whether `text` runs the review outside our block. */
export function runsReview(text: string): boolean {
  return /^[^#\n]*\bkanzaki(\.js)?['"]? check\b/m.test(text.replace(BLOCK, ""));
}

/**
 * It tests `$0`, because other hooks can be links to this one.
 * Where Kanzaki is no longer installed, it stops only a repository that has rules.
 */
export function reviewBlock(command = ["node_modules/.bin/kanzaki"], comment = ""): string {
  const words = command.map(shellQuote);
  return `# kanzaki: start
${comment}case $0 in *pre-commit | *pre-commit.legacy | *pre-merge-commit)
  if ${words.map((word) => `[ -f ${word} ]`).join(" && ")}; then
    ${words.join(" ")} ${CHECK} || exit
  elif command -v kanzaki >/dev/null || [ -f ${RULES_PATH} ] || [ -n "$(git ls-files '*${RULES_PATH}')" ]; then
    kanzaki ${CHECK} || exit
  fi
  ;;
esac
# kanzaki: end
`;
}

export const BACKUP_NAME = "pre-commit.before-kanzaki";

/** Some `find` commands do not follow a link, so a `pre-commit.d` folder is copied. */
export const RUN_BACKUP = `
# The earlier hook may go by its own name, and look for files beside it.
# So it runs under that name, in a temporary folder of links to these files.
hooks=$(CDPATH='' cd "$(dirname "$0")" && pwd -P)
name=$(basename "$0" .legacy)
[ -x "$hooks/${BACKUP_NAME}" ] || exit 0
mirror=$(mktemp -d "$hooks.XXXXXX") || exit
trap 'rm -rf "$mirror"' EXIT
trap 'exit 130' HUP INT TERM
echo '*' >"$mirror/.gitignore"
cp -Pp "$hooks/${BACKUP_NAME}" "$mirror/$name"
for file in "$hooks"/* "$hooks"/.[!.]*; do
  case \${file##*/} in
    "$name" | ${BACKUP_NAME} | .gitignore) ;;
    "$name.d") cp -RPp "$file" "$mirror" ;;
    *) [ ! -e "$file" ] || ln -s "$file" "$mirror" ;;
  esac
done
"$mirror/$name" "$@"
status=$?
# Keep any file that it made beside itself.
for file in "$mirror"/* "$mirror"/.[!.]*; do
  [ "$file" = "$mirror/.gitignore" ] || [ -e "$hooks/\${file##*/}" ] || mv "$file" "$hooks"
done
exit $status
`;

/** As version 0.1.0 wrote it. It ran the hook under its new name. */
export const OLD_RUN_BACKUP = `kept="$(dirname "$0")/${BACKUP_NAME}"\n[ ! -x "$kept" ] || exec "$kept" "$@"\n`;
