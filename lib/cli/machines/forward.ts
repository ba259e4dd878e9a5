// Runs a command where its session is, and prints what comes back as text.
import { isatty } from "node:tty";
import * as v from "valibot";
import { printable } from "../../base/printable.ts";
import { writeAll } from "../../base/stdio.ts";
import { withStore } from "../../app/open_store.ts";
import type { Arguments, Command, ExitCode } from "../command.ts";
import { refuseInsideAgent } from "../only_for_users.ts";
import { paint, printJson } from "../output.ts";
import { page } from "../pager.ts";
import { type StyledLine, styledPatch } from "../patch_view.ts";
import { checked } from "./answers.ts";
import type { Elsewhere } from "./locate.ts";
import { runOn } from "./ssh.ts";

export async function forward(
  { machine, name }: Elsewhere,
  verb: string,
  command: Command,
  args: Arguments,
): Promise<ExitCode> {
  // The other machine cannot see who is asking.
  if (command.onAnyMachine === "for the user") withStore((store) => refuseInsideAgent(store, verb));
  const flags = Object.entries(command.flags).flatMap(([flag, { value }]) =>
    args.values(flag).map((given) => value ? `--${flag}=${given}` : `--${flag}`)
  );
  const operands = command.takesPaths ? [name, "--", ...args.paths] : ["--", name, ...args.positionals.slice(1)];
  const output = await runOn(machine, { argv: [verb, ...flags, ...operands] });
  const { status, stdout, stderr } = output;
  const isPatch = verb === "diff" && !args.has("stat") && stdout.length > 0;
  if (args.has("json") && stdout.length > 0) printJson(checked(machine, v.unknown(), output));
  else if (!isPatch) writeAll(1, printable(stdout.toString()));
  else if (!isatty(1)) writeAll(1, stdout);
  else await page(patchLines(stdout).map(({ text, style }) => style ? paint(style, text) : text).join("\n"));
  writeAll(2, printable(stderr));
  return status;
}

export function patchLines(patch: Buffer): StyledLine[] {
  return styledPatch([{ name: "", lines: patch.toString("latin1").trimEnd().split("\n"), added: 0, removed: 0 }]);
}
