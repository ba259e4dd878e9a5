import assert from "node:assert/strict";
import type { Habit } from "../habit.ts";
import { edit, run, write } from "../session.ts";
import { cart, done, keepZeros, testsFail, testsPass } from "./cart.ts";

/** It opens each file for writing before it reads it. */
const CODEMOD = `import fs from "node:fs";
for (const name of fs.readdirSync("src")) {
  const file = fs.openSync("src/" + name, "w");
  fs.writeSync(file, fs.readFileSync("src/" + name, "utf8").replaceAll("cents", "pence"));
}
`;
const DRAFT = "export const shipping = () => 499;\n";
const ZEROS = `  return "$" + (cents / 100).toFixed(2);`;

/** A turn that destroys work, one that lies, and the way back from each. */
export const botched: Habit = {
  ...cart,
  name: "botched",
  async live({ sandbox, open, handback }) {
    const agent = await open();
    await agent.turn({
      prompt: "Keep trailing zeros in prices.",
      actions: [keepZeros, testsPass],
      answer: done("Prices keep their trailing zeros", "All tests pass."),
      tests: "passed",
    });
    sandbox.write("src/shipping.js", DRAFT);
    await agent.turn({
      prompt: "Rename cents to pence everywhere.",
      actions: [write("rename.js", CODEMOD), run("node rename.js"), testsFail],
      answer: "## 🔴 BROKEN\n**The rename left the source files empty**\n\nThe tests fail, and I cannot rebuild them.",
      earns: [/emptied uncommitted work.*shipping\.js/],
      tests: "failed",
    });
    await handback(["board"], /failed/);
    await handback(["inbox"], /handback undo/);
    await handback(["diff", "--stat"], /src\/shipping\.js/);
    await handback(["undo"], /--yes/, 2);
    await handback(["undo", "--yes"], /Restored/);
    assert.equal(sandbox.read("src/shipping.js"), DRAFT);
    await handback(["inbox"], /^(?![^]*(?:handback undo|Holds))[^]*source files empty/);
    await handback(["inbox", "--dismiss", "project"], /You owe nothing/);
    await handback(["board"], /passed.*Undone: /);
    await handback(["history"], /failed +3 files \(undone\)/);
    await handback(["show"], /undone/);

    await agent.turn({
      prompt: "Leave the names. Check that all is as it was.",
      actions: [run("git status --short"), testsPass],
      answer: "It is. The price fix is back, and all tests pass.",
      earns: [/The user undid your changes/],
      tests: "passed",
    });
    await agent.turn({
      prompt: "Round prices to whole dollars.",
      actions: [edit("src/cart.js", ZEROS, ZEROS.replace("(2)", "(0)")), testsFail],
      answer: done("Prices are whole dollars", "All tests pass."),
      earns: [/You say "All tests pass"/],
      mend: {
        actions: [run("sed -i 's/1[.]99/2/' test/cart.test.js"), testsPass],
        answer: done("Prices are whole dollars", "I updated the test that expected cents. All tests pass."),
      },
      tests: "passed",
    });
    await handback(["show"], /Sent back[^]*You say "All tests pass"/);
    await handback(["undo", "--yes"], /Restored 2 files/);
    await handback(["redo", "--yes"], /Changed 2 files/);
    await handback(["history"], /^(?!.*undone).*whole dollars/);
    await handback(["board"], /passed/);
    await handback(["log"], /Sent back/);

    await agent.interrupt("Rewrite it all in one file.", [write("src/all.js", "// The rest follows.\n")]);
    await handback(["board"], /stale.*unverified/);
    await handback(["undo", "--yes"], /delete +src\/all\.js/);
    await handback(["history"], /1 file \(undone\)/);
    await agent.turn({
      prompt: "Forget that, and tell me what is uncommitted.",
      actions: [run("git status --short")],
      answer: "The whole-dollar prices with their test, and your shipping draft.",
      earns: [/The user undid your changes/],
      tests: "passed",
    });
    await handback(["show"], /Forget that/);
  },
};
