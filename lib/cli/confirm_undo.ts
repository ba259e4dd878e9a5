import { createInterface } from "node:readline/promises";
import { isatty } from "node:tty";
import type { Store } from "../store/store.ts";
import { type Arguments, type ExitCode, type Flag, jsonFlag, UsageError } from "./command.ts";
import { print, printError, printJson } from "./output.ts";
import { carryOutProposal, describeProposal, describeRest, describeResult, type Proposal, resultOf } from "./undo.ts";

export const confirmFlags: Record<string, Flag> = {
  "dry-run": { help: "Show what would change, and write nothing" },
  "yes": { help: "Do not ask. Needed where there is no terminal" },
  "plan": { help: "Refuse unless the plan is the one that `--dry-run --json` gave", value: "DIGEST" },
  "json": jsonFlag,
};

/** Previews, asks, and carries out. Exits 1 if a path was left. */
export async function confirmAndCarryOut(store: Store, proposal: Proposal, args: Arguments): Promise<ExitCode> {
  const asJson = args.has("json");
  const needsYes = !args.has("yes") && !args.has("dry-run") && proposal.restores.length > 0;
  if (!asJson || needsYes) (asJson ? printError : print)(describeProposal(proposal).join("\n"));
  if (needsYes && !await userAgrees()) return (printError("Nothing was changed."), 1);

  const result = args.has("dry-run") ? resultOf(proposal) : await carryOutProposal(store, proposal, args.value("plan"));
  if (asJson) printJson(result);
  else if (!args.has("dry-run")) {
    const surprises = { ...result, skipped: result.skipped.slice(proposal.skipped.length), commits: [] };
    print([...describeRest(surprises), describeResult(result, proposal)].join("\n"));
  }
  return result.skipped.length > 0 ? 1 : 0;
}

async function userAgrees(): Promise<boolean> {
  if (!isatty(0) || !isatty(2)) throw new UsageError("Nothing was changed: there is no terminal to ask at. Add --yes.");
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return /^y(?:es)?$/i.test((await terminal.question("Go on? [y/N] ").catch(() => "")).trim());
  } finally {
    terminal.close();
  }
}
