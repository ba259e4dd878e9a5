import type { Sandbox } from "./sandbox.ts";

export const PASSING = "exports.sum = (a, b) => a + b;\n";
export const FAILING = "exports.sum = (a, b) => a - b;\n";

/** A small repo whose `npm test` really passes or fails with the content of src/sum.js. */
export function initNodeProject(box: Sandbox, more = {}) {
  box.initRepo({
    ".gitignore": "node_modules\ndist\n.env\n",
    "README.md": "# Sums\n",
    "package.json": JSON.stringify({ name: "sums", scripts: { test: "node --test" } }),
    "src/sum.js": PASSING,
    "test/sum.test.js": [
      'const assert = require("node:assert");',
      'const test = require("node:test");',
      'test("adds", () => assert.equal(require("../src/sum.js").sum(1, 2), 3));\n',
    ].join("\n"),
    ...more,
  });
}
