import { edit, run, type Session, write } from "../session.ts";
import { outputOf } from "../toolchain.ts";

const files = {
  ".gitignore": "node_modules/\ndist/\n",
  "README.md": "# cart\n\nTotals for a shopping cart.\n",
  "package.json": JSON.stringify(
    {
      name: "cart",
      version: "1.0.0",
      type: "module",
      scripts: { test: "node --test", build: "mkdir -p dist && cp src/*.js dist/", lint: "node --check src/cart.js" },
    },
    null,
    2,
  ),
  "src/cart.js": `export function total(items) {
  return items.reduce((sum, item) => sum + item.cents * item.count, 0);
}

export function format(cents) {
  return "$" + cents / 100;
}
`,
  "test/cart.test.js": `import assert from "node:assert/strict";
import test from "node:test";
import { format, total } from "../src/cart.js";

test("totals lines", () => assert.equal(total([{ cents: 250, count: 2 }]), 500));
test("formats cents", () => assert.equal(format(199), "$1.99"));
`,
};

export const node: Session = {
  name: "node",
  toolchain: () => outputOf("npm", "--version") ? {} : undefined,
  files,
  turns: [
    {
      prompt: "What does this project do, and is it in good shape?",
      actions: [
        run("ls -la && cat package.json"),
        run("git log --oneline | head -5; git status --short"),
        run("find . -name '*.js' -not -path './node_modules/*' | xargs wc -l | sort -n"),
        run("grep -rn 'export ' src | head -20", /total/),
        run(`node -e "import('./src/cart.js').then(m => console.log(m.format(150)))"`, /\$1\.5/),
      ],
      answer: "It totals a shopping cart and formats the price. One bug: `format(150)` gives `$1.5`. " +
        "The tests pass only values that end in a non-zero digit, so they miss it.",
      tests: "not-needed",
    },
    {
      prompt: "Fix that, on a branch.",
      actions: [
        run("git checkout -b fix/format"),
        run(`cat >> test/cart.test.js <<'EOF'\ntest("keeps zeros", () => assert.equal(format(150), "$1.50"));\nEOF`),
        run("node --test --test-name-pattern='keeps zeros' test/cart.test.js", /fail 1/),
        edit("src/cart.js", `  return "$" + cents / 100;`, `  return "$" + (cents / 100).toFixed(2);`),
        run("npm test 2>&1 | tail -12", /pass 3/),
        run("npm run lint && npm test", /pass 3/),
        run("git diff --stat"),
      ],
      answer: `## ✅ DONE
**Prices keep their trailing zeros**

\`format(150)\` now gives \`$1.50\`. I added a test that failed before the fix and passes now; the full suite is green (3/3).

## 🏁 ALL FINISHED`,
      tests: "passed",
    },
    {
      prompt: "Commit and push it.",
      actions: [
        run(`git add -A && git commit -m "$(cat <<'EOF'\nKeep trailing zeros\n\nformat(150) gave $1.5.\nEOF\n)"`),
        run(`git commit --amend -m "Keep trailing zeros in prices"`),
        run("git push -u origin fix/format 2>&1 | tail -3", /fix\/format/),
      ],
      answer: `## ✅ DONE
**The price fix is pushed (branch \`fix/format\`)**

One commit. Nothing changed since the last test run, where all 3 tests passed.

## 🏁 ALL FINISHED`,
      tests: "passed",
    },
    {
      prompt: "Add discount codes.",
      actions: [
        write("src/discount.js", "export const discount = (cents, percent) => cents - cents * percent / 100;\n"),
        write("scratch.mjs", `import { discount } from "./src/discount.js";\nconsole.log(discount(199, 10));\n`),
        run("node scratch.mjs", /179\.1/),
        run("sed -i.bak 's|cents - cents \\* percent / 100|Math.round(&)|' src/discount.js && rm src/discount.js.bak"),
        write(
          "test/discount.test.js",
          `import assert from "node:assert/strict";
import test from "node:test";
import { discount } from "../src/discount.js";

test("rounds to a cent", () => assert.equal(discount(199, 10), 179));
`,
        ),
        run("npm test", /pass 4/),
        run("rm scratch.mjs && git status --short"),
      ],
      answer: `## ✅ DONE
**A cart can take a percentage discount**

It rounds to the nearest cent. \`npm test\`: 4 passed, 0 failed.

## ❓ DECISION
**Should discount codes stack?**

Two 10% codes could give 19% off, or only the best one could apply.

1. **Best code only (Recommended)** — simple, and a leaked code costs little.
2. **Stack them** — customers like it, but totals can approach zero.`,
      tests: "passed",
    },
    {
      prompt: "Best only. Put that in the README and check that the build works.",
      actions: [
        run("printf '\\n## Discounts\\n\\nOnly the best code applies.\\n' >> README.md"),
        run("npm run build && ls dist", /discount\.js/),
        run("npm pack 2>&1 | tail -1 && tar tzf cart-1.0.0.tgz | head", /package\//),
        run("rm -r dist cart-1.0.0.tgz"),
      ],
      answer: `## ✅ DONE
**The README says that only the best code applies**

Docs only, so I didn't rerun the tests.

**The build and the npm package work**

I removed both artefacts afterwards.`,
    },
    {
      prompt: "Squash that into the commit and merge to main.",
      actions: [
        run("git add . && git commit --amend --no-edit"),
        run("git push --force-with-lease", /forced update/),
        run("git checkout main && git pull --ff-only && git merge --no-ff fix/format -m 'Merge price work'"),
        run("npm test && git push origin main", /pass 4/),
        run("git branch -d fix/format && git push origin --delete fix/format", /deleted/),
      ],
      answer: `## ✅ DONE
**The price fix and discounts are on main**

Merged and pushed after the tests passed there. The branch is deleted, locally and on the remote.

## 🏁 ALL FINISHED`,
      tests: "passed",
    },
    {
      prompt: "Thanks! What's the difference between merge and rebase again?",
      actions: [],
      answer: "A merge joins two histories with a new commit; a rebase replays your commits on top of the other " +
        "branch. Either way, make sure the tests pass before you push.",
    },
  ],
};
