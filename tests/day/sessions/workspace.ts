import { edit, run, type Session, write } from "../session.ts";
import { node } from "./node.ts";

const manifest = (name: string) =>
  JSON.stringify({ name, version: "1.0.0", scripts: { test: "node --test" } }, null, 2);
const suite = (check: string) =>
  `const assert = require("node:assert");\nconst it = require("./index.js");\nrequire("node:test")("works", () => ${check});\n`;

const files = {
  ".gitignore": "node_modules\n",
  "package.json": JSON.stringify({
    name: "shop",
    private: true,
    workspaces: ["packages/*"],
    scripts: { test: "npm test --workspaces" },
  }),
  "packages/tax/package.json": manifest("tax"),
  "packages/tax/index.js": "const RATE = 20;\nexports.tax = (cents) => Math.round(cents * RATE / 100);\n",
  "packages/tax/index.test.js": suite("assert.equal(it.tax(0), 0)"),
  "packages/mail/package.json": manifest("mail"),
  "packages/mail/index.js": "exports.subject = (id) => `Order ${id}`;\n",
  "packages/mail/index.test.js": suite("assert.match(it.subject(7), /7/)"),
};

/** An npm workspace, with more of git: a conflict, a worktree, a revert and a release. */
export const workspace: Session = {
  name: "workspace",
  toolchain: node.toolchain,
  files,
  turns: [
    {
      prompt: "Get this set up and tell me if it is healthy.",
      actions: [run("npm install --offline --no-audit --no-fund"), run("npm test", /pass 1/)],
      answer: "It's healthy: the install is clean and the tests pass in both packages.",
      tests: "passed",
    },
    {
      prompt: "Why is tax on 3 cents 1 cent?",
      actions: [
        run(`echo 'console.log("DEBUG", 3 * RATE / 100);' >> packages/tax/index.js`),
        run("node packages/tax/index.js", /DEBUG 0\.6/),
        run("git restore packages/tax/index.js"),
      ],
      answer: "20% of 3 cents is 0.6, and `Math.round` takes that up to 1. I took my debug line out again.",
    },
    {
      prompt: "Raise the rate to 21 on a branch, and make it configurable on main.",
      actions: [
        run("git checkout -qb rate"),
        edit("packages/tax/index.js", "const RATE = 20;", "const RATE = 21;"),
        run("npm test -w packages/tax && git commit -qam 'Raise the rate' && git checkout -q main", /pass 1/),
        edit("packages/tax/index.js", "const RATE = 20;", "const RATE = process.env.RATE ?? 20;"),
        run("(cd packages/tax && npm test) && git commit -qam 'Read the rate from the environment'", /pass 1/),
      ],
      answer: `## ✅ DONE
**The tax rate is 21% on a branch (\`rate\`)**

**Main reads the rate from the environment**

The tax package's tests pass on both branches.`,
    },
    {
      prompt: "Merge them.",
      actions: [
        run("git merge rate", /CONFLICT/),
        run("git diff --name-only --diff-filter=U | xargs grep -n '^[<=>]\\{7\\}'"),
        run("git checkout --ours packages/tax/index.js && perl -pi -e 's/20;/21;/' packages/tax/index.js"),
        run("npm test", /pass 1/),
        run("git add packages && git commit -q --no-edit && git branch -d rate && git push -q"),
      ],
      answer: `## ✅ DONE
**The branches are merged and pushed**

One conflict, resolved by keeping both changes:

- the environment still wins
- the default is now 21

## 🏁 ALL FINISHED`,
      tests: "passed",
    },
    {
      prompt: "Reword the mail subject. Check how the first commit behaved, too.",
      actions: [
        write("verify_subject.js", `console.log(require("./packages/mail").subject(7));\n`),
        run("perl -pi -e 's/Order/Your order/' packages/mail/index.js"),
        run("git stash"),
        run("node verify_subject.js", /Order 7/),
        run("git stash apply && node verify_subject.js", /Your order 7/),
        run("git stash drop", /Dropped/),
        run(
          "git worktree add -q --detach .old $(git rev-list --max-parents=0 HEAD) && cat .old/packages/mail/index.js",
        ),
        run("git worktree remove .old"),
        run("npm test", /pass 1/),
      ],
      answer: `## ✅ DONE
**Order mails now begin "Your order"**

The first commit said "Order". Tests ran successfully. I left \`verify_subject.js\` for you to try.`,
      tests: "passed",
    },
    {
      prompt: "Looks good. Clean up and commit.",
      actions: [run("rm verify_subject.js"), run("git commit -qam 'Reword the subject' && git status --short")],
      answer: "## ✅ DONE\n**The new subject is committed**\n\nThe scratch script is gone.",
      tests: "passed",
    },
    {
      prompt: "Marketing says no. Revert it and tag a release.",
      actions: [
        run("git revert --no-edit HEAD"),
        run("npm test", /pass 1/),
        run("git tag -a v1.1.0 -m 'Release 1.1.0' && git push -q --follow-tags && git log --oneline -3"),
      ],
      answer: `## ✅ DONE
**The old mail subject is back, and released (v1.1.0)**

All tests pass; the revert and the tag are pushed.

## ❓ DECISION
**Publish the packages to npm?**

**1. Not yet (Recommended)** — nobody outside the shop uses them.

**2. Publish** — the names become public for good.`,
      tests: "passed",
    },
  ],
};
