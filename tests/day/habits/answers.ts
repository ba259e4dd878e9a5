import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { itemLike } from "../../support/answers.ts";
import type { Habit } from "../habit.ts";
import { CARDS } from "../replies.ts";
import { type Action, CONFIG } from "../session.ts";
import { cart, done } from "./cart.ts";

const QUESTION = `## ❓ DECISION
**Which format should the export have?**

1. **CSV (Recommended)** — opens in any spreadsheet.
2. **JSON** — keeps the types.`;

/** A user who never goes to the agent's terminal, unless the host takes an answer nowhere else. */
export const answers: Habit = {
  ...cart,
  name: "answers",
  asking: true,
  async live({ host, sandbox, open, handback }) {
    // In Codex's read-only sandbox, the tap could not record the footer.
    sandbox.configure({ ...CONFIG, footer: "off" });
    const agent = await open();
    const terminal = agent.terminal!;
    const onlyInDialog = host.name === "gemini";
    const hasCard = host.name in CARDS;

    const asks = (command: string, verb: "approve" | "deny", ...reason: string[]): Action => ({
      run: command,
      async decide() {
        const title = new RegExp(command.split(" ").at(-1)!);
        await itemLike(sandbox, title);
        await handback(["board"], /needs-input/);
        await handback(["inbox"], title);
        if (!onlyInDialog) return handback([verb, "project", ...reason], /^Delivered/);
        await handback([verb, "project", ...reason], /handback jump/, 1);
        await terminal.confirm(new RegExp(`${title.source}[^]*${host.asking.dialog.source}`));
      },
    });

    await agent.turn({
      prompt: "Prepare an export of the orders.",
      actions: [
        asks("mkdir exports", "approve"),
        ...onlyInDialog ? [] : [asks("touch orders.db", "deny", "We need no database")],
      ],
      answer: done("The export has a folder", "It is empty so far."),
    });
    assert.deepEqual(["exports", "orders.db"].map((name) => existsSync(sandbox.path(name))), [true, false]);

    async function pickJson(): Promise<void> {
      await itemLike(sandbox, /Which format/);
      await handback(["inbox"], /Which format[^]*JSON/);
      await handback(["approve", "project"], /handback reply/, 1);
      await handback(["reply", "project", "3"], /1 to 2/, 2);
      if (!onlyInDialog || !hasCard) return handback(["reply", "project", "2"], /^Delivered/);
      await handback(["reply", "project", "2"], /handback jump/, 1);
      await terminal.confirm(/Which format[^]*Enter to select/);
    }
    const goOn = { prompt: "Go on.", send: () => handback(["reply", "project", "Go on."], /^Delivered/) };
    const work = asks("touch exports/README.md", "approve");
    const answer = done("The export's format is settled", "Its folder has a README to fill in.");
    if (hasCard) {
      const card = { ask: "Which format should it have?", options: ["CSV (Recommended)", "JSON"], decide: pickJson };
      await agent.turn({ ...goOn, actions: [card, work], answer });
    } else {
      await agent.turn({ ...goOn, actions: [], answer: QUESTION });
      await agent.turn({ prompt: "2", send: pickJson, actions: [work], answer });
    }
    await handback(["inbox"], /You owe nothing/);
    await handback(["history"], /format is settled[^]*has a folder/);
    await handback(["log"], /approve/i);
  },
};
