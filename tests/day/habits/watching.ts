import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { itemLike } from "../../support/answers.ts";
import type { Habit } from "../habit.ts";
import { run } from "../session.ts";
import { cart, done, keepZeros, testsPass } from "./cart.ts";

/** A user who works from the live board: reads a turn, takes it back, prompts, and answers the guard. */
export const watching: Habit = {
  ...cart,
  name: "watching",
  async live({ host, sandbox, open, openBoard, handback }) {
    const agent = await open();
    await agent.turn({
      prompt: "Keep trailing zeros in prices.",
      actions: [keepZeros, testsPass],
      answer: done("Prices keep their trailing zeros", "All tests pass."),
      tests: "passed",
    });
    const board = await openBoard(/passed.*trailing zeros/);
    await board.press(["Space"], /Test runs/);
    await board.press(["v"], /\+.*toFixed/);
    await board.press(["u"], /restore +src\/cart\.js/);
    await board.press(["y"], /Restored 1 file/);
    assert.equal(sandbox.git("status", "--short"), "");

    sandbox.write("notes.md", "Mine\n");
    const clean = "git clean -f notes.md";
    async function approve(): Promise<void> {
      await itemLike(sandbox, /git clean/);
      await handback(["inbox"], /would cost/);
      await board.press([], /git clean/);
      await board.press(["a"], /tab next/);
      await board.press(["y"], /Delivered/);
    }
    const tidy = {
      prompt: "Tidy up.",
      async send() {
        await board.press(["r"], /enter/i);
        await board.press(["Tidy up.", "Enter"], /Delivered/);
      },
    };
    const stopped = [/The user undid your changes/, /git clean/];
    const lost = [/deleted uncommitted work in 1 file: notes\.md/];
    const answer = done("The checkout is tidy", "I deleted the stray notes.");
    if (host.guardAsks) {
      await agent.turn({ ...tidy, actions: [{ run: clean, decide: approve }], answer, earns: [...stopped, ...lost] });
    } else {
      await agent.turn({
        ...tidy,
        actions: [run(clean)],
        answer: "The guard stopped that. May I delete the notes?",
        earns: stopped,
      });
      await agent.turn({
        prompt: "allow",
        send: approve,
        actions: [run(clean)],
        answer,
        earns: [/Allowed once/, ...lost],
      });
    }
    assert.equal(existsSync(sandbox.path("notes.md")), false);
    await handback(["show"], /Guard\n.*git clean/);
    await handback(["undo", "--yes"], /bring back notes\.md/);
    assert.equal(sandbox.read("notes.md"), "Mine\n");
    await handback(["inbox"], /You owe nothing/);
  },
};
