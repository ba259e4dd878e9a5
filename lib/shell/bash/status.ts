// The idioms by which a failure in the middle of a line still becomes the line's status.
import type { AndOr, Command, CompoundList, PipelineNode, Statement } from "unbash";

type Node = PipelineNode | AndOr;

const IS_EQUAL: readonly string[] = ["-eq", "=", "=="];

/** Whether `node` always ends the shell with a failure, as `exit 1` does. */
export function aborts(node: Node, keepsStatus = true): boolean {
  if (node.type === "BraceGroup") return listAborts(node.body) || (keepsStatus && exitsWithSaved(node.body.commands));
  if (node.type === "Redirected") return aborts(node.command, keepsStatus);
  if (!isCommand(node, "exit")) return false;
  const [status] = argumentsOf(node);
  return status === undefined || status === "$?" ? keepsStatus : /^[1-9]\d?$/.test(status);
}

/** `status=$?; …; exit $status` */
function exitsWithSaved(statements: readonly Statement[]): boolean {
  const last = statements.at(-1)?.command;
  return last !== undefined && isCommand(last, "exit") && statusHandedOn(statements, -1) === -1;
}

/** Whether a failure of `node` ends a shell that is under `set -e`. */
export function tripsErrexit(node: Node): boolean {
  if (node.type === "Redirected") return tripsErrexit(node.command);
  if (node.type === "Pipeline") return !node.prefixes.some(({ type }) => type === "Negation");
  const bodies = node.type === "BraceGroup" ? [node.body] : node.type === "If" ? [node.then, node.else] : [];
  return node.type !== "AndOr" &&
    bodies.every((body) => !body?.commands.length || tripsErrexit(body.commands.at(-1)!.command));
}

/** `run & wait $!`, or `run & pid=$!; wait $pid`, at the end of a list. */
export function isAwaited(statements: readonly Statement[], index: number): boolean {
  const rest = statements.slice(index + 1, index + 4);
  const last = rest.at(-1);
  if (!last || rest.length > 2 || rest.some(({ background }) => background) || !isCommand(last.command, "wait")) {
    return false;
  }
  const saved = assignmentIn(rest[0]!.command);
  const job = argumentsOf(last.command).join(" ");
  return rest.length === 1 ? job === "$!" : saved?.value === "$!" && variableIn(job) === saved.name;
}

/** `run || status=$?; …; exit $status`, and the same with `status=1`. */
export function savesFailure(statements: readonly Statement[], index: number): boolean {
  const saver = ({ command }: Statement): string | undefined => {
    if (command.type !== "AndOr" || command.operators.indexOf("||") !== command.operators.length - 1) return undefined;
    const saved = assignmentIn(command.commands.at(-1)!);
    return saved && /^(?:\$\?|[1-9])$/.test(saved.value) ? saved.name : undefined;
  };
  const name = saver(statements[index]!);
  return name !== undefined && variableIn(statusThatEnds(statements.at(-1)!.command)) === name &&
    statements.slice(index + 1, -1).every((statement) => saver(statement) === name || isHarmless(statement.command));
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
    const only = node.body.commands.length === 1;
    return aborts(node) || listAborts(node.body) ||
      (last !== undefined && (isCommand(last, "false") || (only && last.type === "AndOr" && alwaysFails(last))));
  }
  if (node.type === "AndOr") {
    const steps = node.commands.slice(0, -1);
    const last = node.commands.at(-1)!;
    return !node.operators.includes("||") && steps.every(isHarmless) &&
      (aborts(last, false) || isCommand(last, "false"));
  }
  if (isCommand(node, "return")) return /^(?:[1-9]\d?|\$\?|)$/.test(argumentsOf(node).join(" "));
  return aborts(node) || isCommand(node, "false");
}

/**
 * For `run; status=$?; …; exit $status`, and the same with PIPESTATUS: which member of the pipeline at `index` has
 * its status handed on. -1 is the pipeline's own.
 */
export function statusHandedOn(statements: readonly Statement[], index: number): number | undefined {
  const next = statements[index + 1]?.command;
  const last = statements.at(-1)!.command;
  if (!next || statements[index + 1]!.background || statements.at(-1)!.background) return undefined;
  const final = statusThatEnds(last);
  if (next === last) return memberOf(final);
  const saved = assignmentIn(next);
  if (!saved || variableIn(final) !== saved.name) return undefined;
  return statements.slice(index + 2, -1).every(({ command }) => isHarmless(command))
    ? memberOf(saved.value)
    : undefined;
}

/** It neither ends the shell nor sets a variable. */
function isHarmless(node: Node): boolean {
  if (node.type === "AndOr") return node.commands.every(isHarmless);
  return node.type === "Pipeline" ||
    (isCommand(node) &&
      !/^(?:|exit|exec|return|export|local|declare|unset|read|eval|let)$/.test(node.name?.value ?? ""));
}

function assignmentIn(node: Node): { name: string; value: string } | undefined {
  const [saved] = node.type === "Command" && !node.name ? node.prefix : [];
  return saved?.type === "Assignment" && saved.value.type === "Word"
    ? { name: saved.name, value: saved.value.value }
    : undefined;
}

function variableIn(text: string | undefined): string | undefined {
  return /^\$\{?(\w+)(?::-0)?\}?$/.exec(text ?? "")?.[1];
}

export function isCommand(node: Node, name?: string): node is Command {
  return node.type === "Command" && (name === undefined || node.name?.value === name);
}

/** The value that `exit X`, `[ X -eq 0 ]` or `if [ X -ne 0 ]; then exit 1; fi` turns into the status. */
function statusThatEnds(node: Node): string | undefined {
  if (node.type === "AndOr") {
    const passesOn = node.operators.every((operator, at) => operator === "&&" || alwaysFails(node.commands[at + 1]!));
    return passesOn ? statusThatEnds(node.commands[0]!) : undefined;
  }
  if (node.type === "If") {
    if (node.clause.commands.length !== 1 || node.elif.length > 0) return undefined;
    const { command } = node.clause.commands[0]!;
    return (listAborts(node.then) ? comparedToZero(command, ["-ne", "!=", "-gt"]) : undefined) ??
      (node.else && listAborts(node.else) ? comparedToZero(command, IS_EQUAL) : undefined);
  }
  const leaves = node.type === "Command" && ["exit", "return"].includes(node.name?.value ?? "");
  return leaves ? argumentsOf(node)[0] ?? "$?" : comparedToZero(node, IS_EQUAL);
}

function comparedToZero(node: Node, operators: readonly string[]): string | undefined {
  const test = node.type === "TestCommand" ? node.expression : undefined;
  const [value, operator = "", zero, more = "]"] = test?.type === "TestBinary"
    ? [test.left.value, test.operator, test.right.value]
    : node.type === "Command" && ["test", "["].includes(node.name?.value ?? "")
    ? argumentsOf(node)
    : [];
  return operators.includes(operator) && zero === "0" && more === "]" ? value : undefined;
}

function memberOf(value: string | undefined): number | undefined {
  if (value === "$?") return -1;
  const member = /^\$\{PIPESTATUS\[(\d)\]\}$/.exec(value ?? "")?.[1];
  return member === undefined ? undefined : Number(member);
}

function argumentsOf(command: Command): string[] {
  return command.args.map((arg) => arg.type === "Word" ? arg.value : arg.text);
}
