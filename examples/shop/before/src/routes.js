import { findOrder } from "./orders.js";

export function addRoutes(app) {
  app.get("/orders/:id", async (request, response) => {
    const order = await findOrder(request.customer.id, request.params.id);
    return order ? response.json(order) : response.sendStatus(404);
  });
}
