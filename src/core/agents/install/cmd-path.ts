/**
 * A path as a .cmd script must spell it. cmd reads a script in the console's code page, which garbles a user's name
 * such as 山田, so the variable stands for it. The editor's own paths start with `c:` where the variable has `C:`.
 */
export function cmdPath(path: string, userProfile: string | undefined): string {
  const home = `${userProfile?.replace(/\\$/, "")}\\`;
  const isInHome = userProfile !== undefined && path.slice(0, home.length).toLowerCase() === home.toLowerCase();
  const escaped = path.slice(isInHome ? home.length : 0).replaceAll("%", "%%");
  return isInHome ? `%USERPROFILE%\\${escaped}` : escaped;
}
