const MAX_ITEMS = 8;

/** For a notice, which must stay short. */
export function listBriefly(items: string[]): string {
  const rest = items.length - MAX_ITEMS;
  return items.slice(0, MAX_ITEMS).join(", ") + (rest > 0 ? `, … (+${rest})` : "");
}
