// The files of the projects that the page's demo shows, before and after their agents' work.
export const PACKAGE = { "package.json": `${JSON.stringify({ scripts: { test: "node --test" } }, null, 2)}\n` };

export const TAX = `import { rateFor } from "./rates.js";

export function taxOn(order) {
  const rate = rateFor(order.country);
  let tax = 0;
  for (const line of order.lines) {
    tax += Math.floor(line.cents * rate);
  }
  return tax;
}

export function totalOf(order) {
  const net = order.lines.reduce((sum, line) => sum + line.cents, 0);
  return net + taxOn(order);
}
`;

export const TAX_ROUNDED = TAX.replace("Math.floor(line.cents * rate)", "Math.round(line.cents * line.count * rate)")
  .replace("sum + line.cents,", "sum + line.cents * line.count,")
  .replace("  let tax", "  // Each line is rounded by itself, as the invoice shows it.\n  let tax");

export const TAX_TEST = `import assert from "node:assert/strict";
import test from "node:test";
import { taxOn } from "../src/tax.js";

test("half a cent rounds up", () => {
  assert.equal(taxOn({ country: "DE", lines: [{ cents: 50, count: 1 }] }), 10);
});
`;

export const LIMITER = `const WINDOW_MS = 60_000;
const MAX_ATTEMPTS = 5;

export async function mayLogIn(counters, account) {
  const attempts = await counters.increment(\`login:\${account}\`, WINDOW_MS);
  return attempts <= MAX_ATTEMPTS;
}
`;

export const WORKFLOW = `jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - run: npm install
      - run: npm test
`;

export function invoiceIn(format: string): string {
  return `import { render } from "./${format}.js";

export function sendInvoice(mailer, order) {
  const file = { name: \`invoice-\${order.id}.${format}\`, bytes: render(order) };
  return mailer.send(order.email, "Your invoice", [file]);
}
`;
}
