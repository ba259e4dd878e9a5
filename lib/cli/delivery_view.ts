import { printable } from "../base/printable.ts";
import type { Delivery } from "../model/user_answer.ts";

export function describeDelivery({ delivered, queued, why }: Delivery): string {
  return printable(`${delivered ? "Delivered." : queued ? "Queued." : "Not delivered."} ${why}`);
}
