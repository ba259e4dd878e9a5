// The idioms by which a failure in the middle of a line still becomes the line's status.
import type { AndOr, Command, CompoundList, PipelineNode, Statement } from "unbash";

type Node = PipelineNode | AndOr;

/** Whether `node` always ends the shell with a failure, as `exit 1` does. */
export function aborts(node: Node, keepsStatus = true): boolean {
  if (node.type === "BraceGroup") return listAborts(node.body);
  if (node.type === "Redirected") return aborts(node.command, keepsStatus);
  if (!isCommand(node, "exit")) return false;
  const [status] = argumentsOf(node);
  return status === undefined || status === "$?" ? keepsStatus : /^[1-9]\d?$/.test(status);
}

export function listAborts({ commands }: CompoundList): boolean {
  const last = commands.at(-1);
  const leavesEarlier = commands.slice(0, -1).some(({ command }) => !isCommand(command) || isCommand(command, "exit"));
  return last !== undefined && !leavesEarlier && aborts(last.command, false);
}

/** Whether `node`, run after a failure, fails too. */
export function alwaysFails(node: Node): boolean {
  if (node.type === "BraceGroup" || node.type === "Subshell") {
    const last = node.body.commands.at(-1)?.command;
    return listAborts(node.body) || (last !== undefined && isCommand(last, "false"));
  }
  return aborts(node) || isCommand(node, "false");
}

/**
 * For `run; status=$?; …; exit $status`, and the same with PIPESTATUS: which member of the pipeline at `index` has
 * its status handed on. -1 is the pipeline's own.
 */
export function statusHandedOn(statements: readonly Statement[], index: number): number | undefined {
  const next = statements[index + 1]?.command;
  const last = statements.at(-1)!.command;
  if (!next || !isCommand(next) || !isCommand(last)) return undefined;
  const final = statusThatEnds(last);
  if (next === last) return memberOf(final);
  const [saved] = next.name ? [] : next.prefix;
  if (saved?.type !== "Assignment" || saved.value.type !== "Word") return undefined;
  if (final !== `$${saved.name}` && final !== `\${${saved.name}}`) return undefined;
  const disturbed = statements.slice(index + 2, -1).some(({ command }) =>
    !(command.type === "Pipeline" || (isCommand(command) && command.name && !isCommand(command, "exit")))
  );
  return disturbed ? undefined : memberOf(saved.value.value);
}

export function isCommand(node: Node, name?: string): node is Command {
  return node.type === "Command" && (name === undefined || node.name?.value === name);
}

/** The value that `exit X`, `test X -eq 0` or `[ X -eq 0 ]` turns into the status. */
function statusThatEnds(command: Command): string | undefined {
  const [value, operator, zero] = argumentsOf(command);
  if (command.name?.value === "exit") return value ?? "$?";
  const compares = ["test", "["].includes(command.name?.value ?? "") && ["-eq", "="].includes(operator ?? "");
  return compares && zero === "0" ? value : undefined;
}

function memberOf(value: string | undefined): number | undefined {
  if (value === "$?") return -1;
  const member = /^\$\{PIPESTATUS\[(\d)\]\}$/.exec(value ?? "")?.[1];
  return member === undefined ? undefined : Number(member);
}

function argumentsOf(command: Command): string[] {
  return command.args.map((arg) => arg.type === "Word" ? arg.value : arg.text);
}
