import assert from "node:assert/strict";
import { waitUntil } from "../../hosts/rig/wait_until.ts";
import type { Habit } from "../habit.ts";
import { edit, run, write } from "../session.ts";
import { cart, done, keepZeros, testsPass } from "./cart.ts";

const SUM = "  return items.reduce((sum, item) => sum + item.cents * item.count, 0);";
const AFTERTHOUGHT = "And say so in the README.";

/** Two agents and the user in one checkout, with a prompt in mid-turn. */
export const shared: Habit = {
  ...cart,
  name: "shared",
  async live({ sandbox, open, handback }) {
    const [prices, counts] = [await open(), await open()];
    const theOtherWorks = () =>
      counts.turn({
        prompt: "Let a line's count default to one.",
        actions: [edit("src/cart.js", SUM, SUM.replace("item.count", "(item.count ?? 1)")), testsPass],
        answer: done("A line with no count counts once", "All tests pass."),
        earns: [/Another agent .* has uncommitted changes in src\/cart\.js/],
        tests: "passed",
      });
    await prices.turn({
      prompt: "Keep trailing zeros in prices.",
      actions: [keepZeros, theOtherWorks, run("git diff --stat"), () => sandbox.write("TODO.md", "Mine\n"), testsPass],
      answer: done("Prices keep their trailing zeros", "All tests pass."),
      tests: "passed",
    });
    await handback(["board"], /trailing zeros[^]*counts once|counts once[^]*trailing zeros/);
    await handback(["show", prices.id], /Changed\n {2}src\/cart\.js\n/);
    await handback(["diff", prices.id], /^(?![^]*\+.*\?\? 1)[^]*\+.*toFixed/);
    await handback(["diff", "project"], /fits more than one session/, 2);

    await counts.turn({
      prompt: "Add discounts, and commit only those.",
      actions: [
        write("src/discount.js", "export const discount = (cents, percent) => cents - cents * percent / 100;\n"),
        testsPass,
        run("git add src/discount.js && git commit -qm 'Add discounts' && git status --short"),
      ],
      answer: done("Discounts are committed", "The tests pass. I left the other changes in the checkout alone."),
      tests: "passed",
    });
    await handback(["undo", counts.id, "--turn", "1", "--yes"], /Restored 1 file/);
    assert.match(sandbox.read("src/cart.js"), /item\.count, 0[^]*toFixed/);
    await handback(["board"], /unverified/);

    await prices.turn({
      prompt: "Use euros.",
      actions: [
        run("sed -i 's/\"[$]/\"€/' src/cart.js test/cart.test.js"),
        () => prices.terminal!.type(AFTERTHOUGHT),
        // Codex drops the reply that the model was writing.
        run("git status --short"),
        testsPass,
        run("echo 'Prices are in euros.' >> README.md"),
      ],
      answer: done("Prices are in euros, and the README says so", "All tests pass."),
      tests: "passed",
    });
    // Gemini CLI holds the prompt back until the turn has ended.
    const isAnswered = ({ prompt, laterPrompts, outcome }) =>
      [prompt, ...laterPrompts].includes(AFTERTHOUGHT) && outcome === "clean";
    await waitUntil(() => isAnswered(sandbox.json(["show", prices.id])), () => "an answer to the afterthought");
    await handback(["show", prices.id], new RegExp(AFTERTHOUGHT));
    await handback(["history"], /Use euros[^]*1 file \(undone\)[^]*passed.*trailing zeros/);
    await handback(["inbox"], /You owe nothing/);
    await handback(["check", prices.id], /^ok/);
  },
};
