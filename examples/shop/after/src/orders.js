import { db } from "./db.js";

export async function findOrder(customerId, id) {
  const { rows } = await db.query("SELECT * FROM orders WHERE customer_id = $1 AND id = $2", [customerId, id]);
  return rows[0];
}

export async function markRefunded(id, reason) {
  await db.query(`UPDATE orders SET state = 'refunded', note = '${reason}' WHERE id = ${id}`);
}
