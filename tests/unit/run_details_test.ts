import assert from "node:assert/strict";
import { detailsOf } from "../../lib/features/proof/output/details.ts";

Deno.test("a failed run keeps the names of its failing tests", () => {
  const lines = {
    "not ok 2 - rounds half up": "rounds half up",
    "\x1b[31m✖ rounds half up (1.2ms)\x1b[0m": "rounds half up",
    "  ● cart › adds tax": "cart › adds tax",
    " FAIL  src/cart.test.ts > cart > adds tax": "src/cart.test.ts > cart > adds tax",
    "(fail) cart > adds tax [0.31ms]": "cart > adds tax",
    "FAILED tests/test_cart.py::test_tax - assert 1 == 2": "tests/test_cart.py::test_tax",
    "    --- FAIL: TestTax (0.00s)": "TestTax",
    "test cart::tax ... FAILED": "cart::tax",
    "CartTest > addsTax() FAILED": "CartTest > addsTax()",
    "  Failed Shop.CartTests.Tax [12 ms]": "Shop.CartTests.Tax",
    "rspec ./spec/cart_spec.rb:4 # Cart adds tax": "Cart adds tax",
  };
  for (const [line, name] of Object.entries(lines)) {
    assert.deepEqual(detailsOf(`ok 1 - other\n${line}\n${line}\n`, "failed").failing, [name]);
  }
});

Deno.test("what is kept of a run's output is masked and bounded, and a pass keeps none", () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  const many = Array.from({ length: 500 }, (_, index) => `not ok ${index} - case ${index} ${token} ${"x".repeat(900)}`);
  const { failing, lastLines } = detailsOf(`${many.join("\n")}\n# fail 500\n`, "failed");
  assert.equal(failing.length, 20);
  assert.equal(lastLines.at(-1), "# fail 500");
  assert.ok(lastLines.length <= 20 && [...failing, ...lastLines].every((line) => line.length <= 200));
  assert.ok(!JSON.stringify([failing, lastLines]).includes(token));
  assert.deepEqual(detailsOf("# fail 0", "passed"), {});
});
