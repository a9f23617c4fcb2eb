// The `Reflect` functions, as a dependency injector uses them.
import { atTwoSizes, orders } from "../data.js";

class Service {
  constructor(id, region) {
    this.id = id;
    this.region = region;
  }
  cost(base) {
    return base + this.region.length;
  }
}

export const iterations = 62;
export const run = atTwoSizes(500, orders, (list) => {
  let total = 0;
  for (const order of list) {
    const service = Reflect.construct(Service, [order.id, order.region]);
    for (const key of Reflect.ownKeys(order.customer)) {
      if (!Reflect.has(service, key)) Reflect.set(service, key, Reflect.get(order.customer, key));
    }
    total += Reflect.apply(service.cost, service, [service.name.length]);
  }
  return total;
});
