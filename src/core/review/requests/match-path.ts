/** The one of `paths` that a path in a reply means. Models add "./" or "b/", and drop leading folders. */
export function matchPath(written: string, paths: string[]): string | undefined {
  const plain = (path: string) => path.normalize("NFC").replaceAll("\\", "/");
  const wanted = plain(
    written
      .trim()
      .replace(/^"(.*)"$/, "$1")
      .replace(/:\d+$/, ""),
  );
  const only = (test: (path: string) => boolean) => {
    const found = paths.filter((path) => test(plain(path)));
    return found.length === 1 ? found[0] : undefined;
  };
  return (
    paths.find((path) => path === written || JSON.stringify(path) === `"${written}"`) ??
    only((path) => path === wanted) ??
    only((path) => path === wanted.replace(/^([.ab]?\/)/, "")) ??
    only((path) => path.endsWith(`/${wanted}`))
  );
}
