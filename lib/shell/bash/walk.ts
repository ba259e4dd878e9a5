import {
  type AndOr,
  type Command,
  type CompoundList,
  type For,
  type If,
  parse,
  type ParsedScript,
  type Pipeline,
  type PipelineNode,
  type Redirected,
  type Select,
  type Statement,
  type TestExpression,
} from "unbash";
import { type Call, type Input, isKnown, LIMITS, MAY_NOT_RUN, PIPED, texts, UNKNOWN, type Word } from "../model.ts";
import { outputOf } from "../output.ts";
import { absolutePath } from "../paths.ts";
import { LimitReached, type Reader, type Start } from "../reader.ts";
import { applyBuiltin } from "./builtins.ts";
import { callOf, redirectionsOf } from "./command.ts";
import { chosenItems, clauseOutcome, outcomeOf } from "./conditions.ts";
import { doubtChanges, eitherWay, inSubshell, type Scope } from "./scope.ts";
import {
  aborts,
  alwaysFails,
  isAwaited,
  isCommand,
  listAborts,
  savesFailure,
  statusHandedOn,
  tripsErrexit,
} from "./status.ts";
import { expandWhole, expandWord, walkArithmetic } from "./words.ts";

/** Nodes walked per text. Loops multiply a short text, and not every node makes a call. */
const MAX_STEPS = 20_000;
const MAX_OPEN = 200;

/** Reports every call in a Bash text to `reader`. */
export function walkBash(source: string, start: Start, reader: Reader): void {
  if (isTooOpen(source)) throw new LimitReached(`it nests more than ${MAX_OPEN} brackets or heredocs`);
  const { cwd, env, place, positionals, stdin, masked, errexit = false, pipefail = false, depth } = start;
  const variables = new Map(Object.entries(env).map(([name, text]) => [name, [{ text }]]));
  const traps: Scope["traps"] = [];
  walkScript(parse(source), {
    traps,
    shell: {
      cwd,
      previousDirs: [],
      variables,
      exported: env,
      functions: new Map(),
      positionals,
      errexit,
      pipefail,
      masked,
      mayHaveLeft: false,
    },
    reader,
    source,
    place,
    depth,
    masked,
    conditional: undefined,
    tested: false,
    notBash: start.notBash,
    stdin,
    calls: [],
    steps: { taken: 0 },
  });
  // A handler runs last, and sees the variables as they are by then.
  for (const { handler, scope } of traps) {
    reader.spend(handler);
    scope.shell.hasLeft = false;
    walkScript(parse(handler), { ...scope, source: handler, masked: "it runs in a trap" });
  }
}

/** The parser reads ahead again for each substitution, test or heredoc that is still open. */
function isTooOpen(source: string): boolean {
  let [substitutions, tests, heredocs] = [0, 0, 0];
  for (const [mark] of source.matchAll(/[$<>]\(|\)|\[\[ | \]\]|<<|\n/g)) {
    if (mark.endsWith("(") || mark === ")") substitutions = Math.max(0, substitutions + (mark === ")" ? -1 : 1));
    else if (mark === "<<" || mark === "\n") heredocs = mark === "\n" ? 0 : heredocs + 1;
    else tests = Math.max(0, tests + (mark === "[[ " ? 1 : -1));
    if (Math.max(substitutions, tests, heredocs) > MAX_OPEN) return true;
  }
  return false;
}

function walkScript(script: ParsedScript, scope: Scope): void {
  const [error] = script.errors ?? [];
  if (error) scope.reader.complain(`it has a syntax error (${error.message})`);
  walkList(script.commands, { ...scope, source: script.source ?? scope.source });
}

function substitute(script: ParsedScript, scope: Scope): Call | undefined {
  return substituteWithStatus(script, { ...scope, masked: "its status is lost in a substitution" });
}

function substituteWithStatus(script: ParsedScript, scope: Scope): Call | undefined {
  const before = scope.calls.length;
  const inner = inSubshell({ ...scope, stdin: undefined });
  inner.shell.errexit = false;
  walkScript(script, inner);
  return scope.calls.length > before ? scope.calls.at(-1) : undefined;
}

/** Why a status is lost. That a call may not run is the least of reasons. */
function graver(outer: string | undefined, inner: string | undefined): string | undefined {
  return outer === MAY_NOT_RUN ? inner ?? outer : outer ?? inner;
}

function walkList(statements: readonly Statement[], scope: Scope): void {
  statements.forEach(({ command, background }, index) => {
    if (background) {
      const masked = isAwaited(statements, index) ? scope.masked : "it runs in the background";
      return walk(command, inSubshell({ ...scope, masked }));
    }
    if (index === statements.length - 1) return walk(command, scope);
    // A failure here still decides the line if it ends the shell, or is kept for a final `exit`.
    const onExit = scope.shell.masked ?? scope.conditional;
    const followed = graver(scope.masked, "a later command decides the status");
    const member = statusHandedOn(statements, index);
    const chain = command.type === "AndOr" && !command.operators.includes("||") ? command.commands : [command];
    const pipeline = chain.at(-1)!;
    // Where a step before the pipeline fails, PIPESTATUS holds that one failure.
    const plainSteps = chain.length === 1 || (member === 0 && chain.slice(0, -1).every((step) => isCommand(step)));
    if (member !== undefined && member >= 0 && pipeline.type === "Pipeline" && plainSteps && !scope.notBash) {
      for (const step of chain.slice(0, -1)) walk(step, { ...scope, tested: true });
      return walkPipeline(pipeline, { ...scope, masked: followed }, { member, masked: scope.masked });
    }
    if (command.type === "AndOr" && savesFailure(statements, index)) {
      const { commands, operators } = command;
      walk({ ...command, commands: commands.slice(0, -1), operators: operators.slice(0, -1) }, {
        ...scope,
        tested: true,
      });
      return eitherWay(scope, () => walk(commands.at(-1)!, scope));
    }
    const guarded = command.type === "AndOr" && command.operators.at(-1) === "||" && aborts(command.commands.at(-1)!);
    const errexit = scope.shell.errexit && !scope.tested && tripsErrexit(command);
    const masked = member === -1 ? scope.masked : guarded || errexit || checksItself(command) ? onExit : followed;
    if (isCommand(command)) walkCommand(command, { ...scope, masked }, !errexit);
    else walk(command, { ...scope, masked });
  });
}

function walk(node: PipelineNode | AndOr, scope: Scope): void {
  if (scope.depth > LIMITS.depth) throw new LimitReached(`it nests deeper than ${LIMITS.depth} levels`);
  if (++scope.steps.taken > MAX_STEPS) throw new LimitReached(`it runs more than ${LIMITS.calls} commands`);
  if (scope.shell.hasLeft) return;
  const perhaps: Scope = { ...scope, masked: scope.masked ?? MAY_NOT_RUN, conditional: MAY_NOT_RUN };
  switch (node.type) {
    case "Command":
      return walkCommand(node, scope, false);
    case "Pipeline":
      return walkPipeline(node, scope);
    case "AndOr":
      return walkAndOr(node, scope);
    case "Subshell":
      return walkList(node.body.commands, inSubshell(scope));
    case "BraceGroup":
      return walkList(node.body.commands, scope);
    case "Redirected":
      return walkRedirected(node, scope);
    case "If":
      return walkIf(node, scope, perhaps);
    case "For":
    case "Select":
      return walkFor(node, scope);
    case "While":
      walkList(node.clause.commands, { ...perhaps, tested: true, repeats: true });
      return eitherWay(scope, () => walkList(node.body.commands, { ...perhaps, repeats: true }));
    case "ArithmeticFor":
      for (const part of [node.initialize, node.test, node.update]) walkArithmetic(part, scope, substitute);
      return eitherWay(scope, () => walkList(node.body.commands, { ...perhaps, repeats: true }));
    case "Case": {
      const chosen = chosenItems(node, scope);
      if (chosen) return chosen.forEach(({ body }) => walkChosen(body, scope));
      expandWhole(node.word, scope, substitute);
      return node.items.forEach(({ body }) => eitherWay(scope, () => walkList(body.commands, perhaps)));
    }
    case "Function":
      scope.shell.functions.set(node.name.value, { node, source: scope.source });
      return;
    case "Coproc":
      return node.body.type === "CompoundList"
        ? walkList(node.body.commands, perhaps)
        : walk(node.body, inSubshell(perhaps));
    case "TestCommand":
      return walkTest(node.expression, scope);
    case "ArithmeticCommand":
      return walkArithmetic(node.expression, scope, substitute);
  }
}

function walkCommand(node: Command, scope: Scope, unchecked: boolean): void {
  if (scope.shell.hasLeft) return;
  // `out=$(run)` has the status of its one substitution.
  const keepsStatus = !node.name && /^\w+="?\$\((?![^]*(?:\$\(|`|[<>]\())/.test(scope.source.slice(node.pos, node.end));
  const call = callOf(node, scope, keepsStatus ? substituteWithStatus : substitute);
  if (!call) return;
  const { shell, reader, depth } = scope;
  const defined = shell.functions.get(call.path);
  if (defined || call.program === "eval") call.wraps = true;
  const innermost = reader.add(call, depth);
  applyBuiltin(call, scope, unchecked);
  scope.calls.push(innermost);

  const inside: Scope = { ...scope, depth: depth + 1, stdin: call.stdin };
  if (call.program === "trap" && call.args.length > 1) scope.traps.push({ handler: call.args[0]!.text, scope: inside });
  else if (call.program === "eval") {
    const source = texts(call.args).join(" ");
    reader.spend(source);
    if (!isKnown(source)) shell.hasUnread = true;
    walkScript(parse(source), { ...inside, source });
  } else if (call.program === "source" || call.program === ".") bringIn(call, inside);
  else if (defined) {
    const { positionals } = shell;
    const { node: { body }, source } = defined;
    shell.positionals = [positionals?.[0] ?? { text: "bash" }, ...call.args];
    // One pass through a function that calls itself shows all that it can run.
    shell.functions.delete(call.path);
    if (body.type === "CompoundList") walkList(body.commands, { ...inside, source });
    else walk(body, { ...inside, source });
    // A `return` may have come before the `exit`.
    shell.hasLeft = false;
    shell.functions.set(call.path, defined);
    shell.positionals = positionals;
  }
}

/** Takes over what a sourced file defines. Its calls are not this line's: `resolveScripts` gives those. */
function bringIn({ args: [file], cwd, place }: Call, scope: Scope): void {
  const { shell, reader } = scope;
  const path = file && place === "local" ? absolutePath(file.text, cwd) : undefined;
  const source = path && isKnown(path) ? reader.shellEnv.read(path) : undefined;
  const { positionals, mayHaveLeft, trapped, hasLeft } = shell;
  const complain = (): void => void (shell.hasUnread = true);
  if (source === undefined) return complain();
  shell.positionals = [{ ...file!, guess: true }, ...positionals?.slice(1) ?? []];
  try {
    reader.spend(source);
    const quiet: Reader = { ...reader, add: (call) => call, complain };
    walkScript(parse(source), { ...scope, source, reader: quiet, calls: [], traps: [], steps: { taken: 0 } });
  } catch {
    complain();
  }
  Object.assign(shell, { positionals, mayHaveLeft, trapped, hasLeft });
}

/** Walks a branch that is known to run. */
function walkChosen({ commands }: CompoundList, scope: Scope): void {
  walkList(commands, scope);
  if (commands.some(({ command, background }) => !background && isCommand(command, "exit"))) scope.shell.hasLeft = true;
}

function walkPipeline(node: Pipeline, scope: Scope, kept?: { member: number; masked: string | undefined }): void {
  const negated = node.prefixes.some(({ type }) => type === "Negation");
  const whole = graver(scope.masked, negated ? "`!` turns its status around" : undefined);
  let stdin: Input | undefined = scope.stdin;
  node.commands.forEach((command, index) => {
    const next = node.commands[index + 1];
    const piped = next && !scope.shell.pipefail ? `${PIPED} ${nameOf(node.commands.at(-1)!)}` : undefined;
    const inner: Scope = {
      ...scope,
      stdin,
      masked: kept?.member === index ? kept.masked : graver(whole, piped),
      tested: scope.tested || negated,
    };
    const before = scope.calls.length;
    walk(command, node.commands.length > 1 ? inSubshell(inner) : inner);
    const from = scope.calls.length > before ? scope.calls.at(-1) : undefined;
    if (next) stdin = from && { from, text: outputOf(from, scope.reader.shellEnv) };
  });
}

function walkAndOr({ commands, operators }: AndOr, scope: Scope): void {
  const lastRescue = operators.findLastIndex((operator, at) => operator === "||" && !alwaysFails(commands[at + 1]!));
  // The status so far, while known tests alone have made it.
  let outcome: boolean | undefined;
  commands.forEach((command, index) => {
    const isFallback = operators[index - 1] === "||";
    if (outcome === isFallback) return;
    const isSure = index === 0 || outcome !== undefined;
    outcome = isSure ? outcomeOf(command, scope) : undefined;
    const rescued = index <= lastRescue ? "`||` turns its failure into a success" : undefined;
    const masked = graver(scope.masked, rescued ?? (isFallback ? MAY_NOT_RUN : undefined));
    const inner: Scope = {
      ...scope,
      masked,
      tested: scope.tested || index < commands.length - 1,
      conditional: index > 0 ? masked : scope.conditional,
    };
    const { mayHaveLeft, hasLeft } = scope.shell;
    const before = isSure ? undefined : new Map(scope.shell.variables);
    if (isFallback && !isSure) eitherWay(scope, () => walk(command, inner));
    else walk(command, inner);
    if (before) {
      doubtChanges(scope.shell, before);
      scope.shell.hasLeft = hasLeft;
    } else if (index > 0 && (isCommand(command, "exit") || aborts(command))) scope.shell.hasLeft = true;
    if (isFallback && aborts(command)) scope.shell.mayHaveLeft = mayHaveLeft;
  });
}

function walkIf(node: If, scope: Scope, perhaps: Scope): void {
  const arms = [node, ...node.elif];
  const open = arms.find(({ clause }) => clauseOutcome(clause, scope) !== false);
  if (!open) return node.else && walkChosen(node.else, scope);
  if (clauseOutcome(open.clause, scope)) return walkChosen(open.then, scope);
  if (open !== node) {
    return walkIf(
      { ...node, clause: open.clause, then: open.then, elif: node.elif.slice(arms.indexOf(open)) },
      scope,
      perhaps,
    );
  }
  const [only] = node.clause.commands;
  const condition: Scope = { ...scope, tested: true };
  if (!checksItself(node)) {
    walkList(node.clause.commands, { ...condition, masked: graver(scope.masked, "`if` swallows its status") });
  } else if (only!.command.type === "Pipeline") walk({ ...only!.command, prefixes: [] }, condition);
  else walk(only!.command, condition);
  const branches = [
    node.then,
    ...node.elif.flatMap(({ clause, then }) => [clause, then]),
    ...node.else ? [node.else] : [],
  ];
  for (const { commands } of branches) eitherWay(scope, () => walkList(commands, perhaps));
}

/** `if ! run; then exit 1; fi`, or `if run; then …; else exit 1; fi`. */
function checksItself(node: PipelineNode | AndOr): boolean {
  if (node.type !== "If" || node.clause.commands.length !== 1 || node.elif.length > 0) return false;
  const { command, background } = node.clause.commands[0]!;
  const negations = command.type === "Pipeline" ? command.prefixes.filter(({ type }) => type === "Negation").length : 0;
  const onFailure = negations === 1 ? node.then : negations === 0 ? node.else : undefined;
  return !background && onFailure !== undefined && listAborts(onFailure);
}

function walkFor(node: For | Select, scope: Scope): void {
  const { shell } = scope;
  const values: Word[] = node.wordlist?.flatMap((word) => expandWord(word, scope, substitute)) ??
    shell.positionals?.slice(1) ?? [{ text: UNKNOWN }];
  const mayBeEmpty = values.some((word) => word.from);
  const last = node.body.commands.at(-1)?.command;
  const endsOnFailure = last !== undefined &&
    (last.type === "AndOr"
      ? last.operators.at(-1) === "||" && aborts(last.commands.at(-1)!)
      : shell.errexit && !scope.tested && tripsErrexit(last));
  const masked = mayBeEmpty
    ? MAY_NOT_RUN
    : endsOnFailure
    ? shell.masked ?? scope.conditional
    : "a loop gives only the status of its last round";
  const { hasLeft } = shell;
  for (const value of values) {
    shell.variables.set(node.name.value, [value]);
    walkList(node.body.commands, { ...scope, masked, conditional: mayBeEmpty ? MAY_NOT_RUN : scope.conditional });
    shell.hasLeft = hasLeft;
  }
}

function walkRedirected(node: Redirected, scope: Scope): void {
  const { redirects, stdin } = redirectionsOf(node.redirects, scope, substitute);
  if (redirects.length > 0) {
    const { shell: { cwd, exported: env }, place, depth } = scope;
    const source = scope.source.slice(node.command.end, node.end).trim();
    scope.reader.add({ program: "", path: "", args: [], cwd, env, redirects, place, source, dialect: "bash" }, depth);
  }
  walk(node.command, { ...scope, stdin: stdin ?? scope.stdin });
}

function walkTest(node: TestExpression, scope: Scope): void {
  if (node.type === "TestLogical") node.operands.forEach((operand) => walkTest(operand, scope));
  else if (node.type === "TestNot") walkTest(node.operand, scope);
  else if (node.type === "TestGroup") walkTest(node.expression, scope);
  else {for (const word of node.type === "TestUnary" ? [node.operand] : [node.left, node.right]) {
      expandWhole(word, scope, substitute);
    }}
}

function nameOf(node: PipelineNode): string {
  return node.type === "Command" && node.name ? `\`${node.name.value}\`` : "its last command";
}
