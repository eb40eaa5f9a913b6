import { setImmediate } from "node:timers/promises";

const ITEMS_IN_ONE_TURN = 50;

/** Maps a list that may have thousands of items. All extensions share this thread, so it lets others run in between. */
export async function mapInTurns<Item, Value>(
  items: Item[],
  map: (item: Item) => Value | Promise<Value>,
): Promise<Value[]> {
  const values: Value[] = [];
  for (let start = 0; start < items.length; start += ITEMS_IN_ONE_TURN) {
    await setImmediate();
    values.push(...(await Promise.all(items.slice(start, start + ITEMS_IN_ONE_TURN).map(async (item) => map(item)))));
  }
  return values;
}
