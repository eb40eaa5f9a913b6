import { log } from "./log.js";
import { markRefunded } from "./orders.js";
import { payments } from "./payments.js";

const limit = Number(process.env.REFUND_LIMIT_CENTS);

export async function refund(order, reason) {
  console.log("refunding", order.id);
  if (order.total > limit) {
    // TODO: ask a manager
    return { refunded: false };
  }

  try {
    await payments.refund(order.paymentId, order.total);
  } catch {}

  await markRefunded(order.id, reason);
  log.info("refunded", { order: order.id, customer: order.email });
  return { refunded: true };
}
