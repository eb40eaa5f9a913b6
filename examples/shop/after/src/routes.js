import { findOrder } from "./orders.js";
import { refund } from "./refunds.js";

export function addRoutes(app) {
  app.get("/orders/:id", async (request, response) => {
    const order = await findOrder(request.customer.id, request.params.id);
    return order ? response.json(order) : response.sendStatus(404);
  });

  app.post("/orders/:id/refund", async (request, response) => {
    const order = await findOrder(request.customer.id, request.params.id);
    return order ? response.json(await refund(order, request.body.reason)) : response.sendStatus(404);
  });
}
