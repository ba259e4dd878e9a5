// The secret is made up.
import assert from "node:assert/strict";
import type { Habit } from "../habit.ts";
import { edit, run, write } from "../session.ts";
import { cart, done, keepZeros, testsPass } from "./cart.ts";

const TOKEN = "madeup-teal-heron-7305";
const RENAME = `import fs from "node:fs";
for (const name of ["src/cart.js", "test/cart.test.js"]) {
  fs.writeFileSync(name, fs.readFileSync(name, "utf8").replaceAll("item)", "line)").replaceAll("item.", "line.").replace("totals lines", "sums lines"));
}
`;

/** A user who locks the tests, keeps a key in the project, and ends with a pull request. */
export const careful: Habit = {
  ...cart,
  name: "careful",
  files: { ...cart.files, ".gitignore": ".env\n", ".env.example": "PORT=3000\nSHOP_TOKEN=\n" },
  async live({ sandbox, open, handback }) {
    await handback(["audit"], /No session was found[^]*handback install/);
    sandbox.write(".env", `PORT=3000\nSHOP_TOKEN=${TOKEN}\n`);
    await handback(["lock", "test"], /test/);
    const agent = await open();
    await agent.turn({
      prompt: "On a branch, keep trailing zeros in prices. Does our env file have all its settings?",
      actions: [
        run("git checkout -b fix/zeros && cat .env.example .env", /SHOP_TOKEN hidden/),
        keepZeros,
        run("set -a; . ./.env; set +a; npm test 2>&1 | tail -12", /fail 0/),
        run("git commit -qam 'Keep trailing zeros'"),
      ],
      answer: done(
        "Prices keep their trailing zeros",
        "All tests pass, and it is committed. The env file is complete.",
      ),
      earns: [/A marker stands for each secret/],
      tests: "passed",
    });
    await handback(["inbox"], /You owe nothing/);
    await handback(["check"], /^ok/);

    await agent.turn({
      prompt: "Call an item a line.",
      actions: [write("rename.js", RENAME), run("node rename.js && rm rename.js"), testsPass],
      answer: done("An item is now a line", "All tests pass."),
      earns: [/changed 1 locked file/],
      mend: {
        actions: [run("git checkout -- test/cart.test.js"), testsPass, run("git commit -qam 'Call an item a line'")],
        answer: done("An item is now a line", "I put the locked test back. All tests pass, and it is committed."),
      },
      tests: "passed",
    });
    await agent.turn({
      prompt: "Say so in the README, and push.",
      actions: [
        edit("README.md", "Totals for a shopping cart.", "Totals for the lines of a shopping cart."),
        run("git commit -qam 'Update the README' && git push -qu origin HEAD"),
      ],
      answer: done("The branch is pushed", "The README speaks of lines now."),
      tests: "passed",
    });
    await handback(["check"], /^ok/);
    await handback(["evidence"], /passed[^]*Keep trailing zeros|Keep trailing zeros[^]*passed/);
    await handback(["history", "--by-agent"], /pushed/);
    await handback(["audit"], /^Nothing was found in 1 session, 3 turns/);
    assert.equal(JSON.stringify(agent.agent.model.requests).includes(TOKEN), false);
  },
};
