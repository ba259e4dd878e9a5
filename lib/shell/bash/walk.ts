import {
  type AndOr,
  type Command,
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
import { fishAsBash } from "../fish.ts";
import {
  type Call,
  type Input,
  isCertain,
  isKnown,
  LIMITS,
  MAY_NOT_RUN,
  PIPED,
  texts,
  UNKNOWN,
  type Word,
} from "../model.ts";
import { outputOf } from "../output.ts";
import { absolutePath } from "../paths.ts";
import { LimitReached, type Reader, type Start } from "../reader.ts";
import { applyBuiltin } from "./builtins.ts";
import { callOf, redirectionsOf } from "./command.ts";
import { chosenItems, clauseOutcome, outcomeOf } from "./conditions.ts";
import { anyRounds, eachRound, jumpsNear, walkWhile } from "./loops.ts";
import {
  doubtChanges,
  doubtJump,
  doubtPositionals,
  eitherWay,
  inSubshell,
  landing,
  passUnreadCode,
  type Scope,
} from "./scope.ts";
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
import { doubtAssigned, expandWhole, expandWord, walkArithmetic } from "./words.ts";

/** Nodes walked per text. Loops multiply a short text, and not every node makes a call. */
const MAX_STEPS = 20_000;

/** Reports every call in a Bash text to `reader`. */
export function walkBash(source: string, start: Start, reader: Reader): void {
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
    machine: start.machine,
    depth,
    masked,
    conditional: undefined,
    tested: false,
    notBash: start.notBash,
    stdin,
    calls: [],
    steps: { left: MAX_STEPS * (positionals && depth === 0 ? LIMITS.fileFactor : 1) },
  });
  // A handler runs last, and sees the variables as they are by then.
  for (const { handler, scope } of traps) {
    reader.spend(handler);
    scope.shell.left = undefined;
    walkScript(parse(handler), { ...scope, source: handler, masked: "it runs in a trap" });
  }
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
  for (const call of scope.calls.slice(before)) call.captured = true;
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
  if (--scope.steps.left < 0) throw new LimitReached(`it runs more than ${LIMITS.calls} commands`);
  if (scope.shell.left) return;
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
      return walkWhile(node, { ...perhaps, inLoop: true }, walkList);
    case "ArithmeticFor":
      for (const part of [node.initialize, node.test, node.update]) walkArithmetic(part, scope, substitute);
      return anyRounds(
        scope.source.slice(node.pos, node.end),
        scope,
        () => eitherWay(scope, () => walkList(node.body.commands, { ...perhaps, inLoop: true })),
      );
    case "Case": {
      const chosen = chosenItems(node, scope);
      if (chosen) return chosen.forEach(({ body }) => walkList(body.commands, scope));
      expandWhole(node.word, scope, substitute);
      return node.items.forEach(({ body }) => eitherWay(scope, () => walkList(body.commands, perhaps)));
    }
    case "Function":
      scope.shell.functions.set(node.name.value, { node, source: scope.source });
      return;
    case "Coproc":
      return node.body.type === "CompoundList"
        ? walkList(node.body.commands, inSubshell(perhaps))
        : walk(node.body, inSubshell(perhaps));
    case "TestCommand":
      return walkTest(node.expression, scope);
    case "ArithmeticCommand":
      doubtAssigned(scope.source.slice(node.pos, node.end), scope);
      return walkArithmetic(node.expression, scope, substitute);
  }
}

function walkCommand(node: Command, scope: Scope, unchecked: boolean): void {
  if (scope.shell.left) return;
  // `out=$(run)` has the status of its one substitution.
  const keepsStatus = !node.name && /^\w+="?\$\((?![^]*(?:\$\(|`|[<>]\())/.test(scope.source.slice(node.pos, node.end));
  const call = callOf(node, scope, keepsStatus ? substituteWithStatus : substitute);
  if (!call) return;
  const { shell, reader, depth } = scope;
  const defined = shell.functions.get(call.path);
  if (defined || call.program === "eval") call.wraps = true;
  const innermost = reader.add(call, depth);
  applyBuiltin(call, scope, unchecked);
  if (defined) shell.left = undefined;
  scope.calls.push(innermost);

  const inside: Scope = { ...scope, depth: depth + 1, stdin: call.stdin };
  if (call.program === "trap" && call.args.length > 1) scope.traps.push({ handler: call.args[0]!.text, scope: inside });
  else if (call.program === "eval") {
    const source = texts(call.args).join(" ");
    reader.spend(source);
    if (!isKnown(source)) passUnreadCode(shell);
    walkScript(parse(source), { ...inside, source });
  } else if (call.program === "source" || call.program === ".") bringIn(call, inside);
  else if (defined) {
    const { positionals } = shell;
    const { node: { body }, source } = defined;
    shell.positionals = [positionals?.[0] ?? { text: "bash" }, ...call.args];
    // One pass through a function that calls itself shows all that it can run.
    shell.functions.delete(call.path);
    const own = { ...inside, source, hidden: new Map<string, Word[] | undefined>(), inLoop: false };
    landing("return", scope, () => body.type === "CompoundList" ? walkList(body.commands, own) : walk(body, own));
    for (const [name, words] of own.hidden) if (words) shell.variables.set(name, words);
    shell.functions.set(call.path, defined);
    shell.positionals = positionals;
  }
}

/** Takes over what a sourced file defines. Its calls are not this line's: `resolveScripts` gives those. */
function bringIn({ args: [file], cwd, place }: Call, scope: Scope): void {
  const { shell, reader } = scope;
  const path = file && place === "local" ? absolutePath(file.text, cwd) : undefined;
  const text = path && isKnown(path) ? reader.shellEnv.read(path) : undefined;
  const { positionals, mayHaveLeft, trapped } = shell;
  const complain = (): void => passUnreadCode(shell);
  if (text === undefined) return complain();
  shell.positionals = [{ ...file!, guess: true }, ...positionals?.slice(1) ?? []];
  try {
    reader.spend(text);
    const source = path!.endsWith(".fish") ? fishAsBash(text) : text;
    const quiet: Reader = { ...reader, add: (call) => call, complain };
    const own = { source, reader: quiet, calls: [], traps: [], steps: { left: MAX_STEPS }, hidden: undefined };
    walkScript(parse(source), { ...scope, ...own });
  } catch {
    complain();
  }
  Object.assign(shell, { positionals, mayHaveLeft, trapped, left: undefined });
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
    if (outcome === isFallback || scope.shell.left) return;
    const isSure = index === 0 || outcome !== undefined;
    const own = outcomeOf(command, scope);
    // `unknown && false` fails either way.
    outcome = isSure || own === isFallback ? own : undefined;
    const rescued = index <= lastRescue ? "`||` turns its failure into a success" : undefined;
    const masked = graver(scope.masked, rescued ?? (isFallback ? MAY_NOT_RUN : undefined));
    const inner: Scope = {
      ...scope,
      masked,
      tested: scope.tested || index < commands.length - 1,
      conditional: index > 0 ? masked : scope.conditional,
    };
    const { mayHaveLeft, positionals } = scope.shell;
    const before = isSure ? undefined : new Map(scope.shell.variables);
    if (isFallback && !isSure) eitherWay(scope, () => walk(command, inner));
    else walk(command, inner);
    if (before) {
      doubtChanges(scope.shell, before);
      doubtJump(scope.shell);
      if (scope.shell.positionals !== positionals) doubtPositionals(scope.shell);
    }
    if (isFallback && aborts(command)) scope.shell.mayHaveLeft = mayHaveLeft;
  });
}

function walkIf(node: If, scope: Scope, perhaps: Scope): void {
  const arms = [node, ...node.elif];
  const open = arms.find(({ clause }) => clauseOutcome(clause, scope) !== false);
  if (!open) return node.else && walkList(node.else.commands, scope);
  if (clauseOutcome(open.clause, scope)) return walkList(open.then.commands, scope);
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
  const inner: Scope = { ...scope, masked, conditional: mayBeEmpty ? MAY_NOT_RUN : scope.conditional, inLoop: true };
  const body = (): void => walkList(node.body.commands, inner);
  const text = scope.source.slice(node.pos, node.end);
  let round = 0;
  const next = (): boolean =>
    round < values.length && Boolean(shell.variables.set(node.name.value, [values[round++]!]));
  if (node.type === "For" && values.every(isCertain) && jumpsNear(text)) return eachRound(scope, next, body);
  const before = new Map(shell.variables);
  anyRounds(text, scope, () => {
    while (next()) {
      body();
      doubtJump(shell);
    }
  });
  doubtChanges(shell, before);
}

function walkRedirected(node: Redirected, scope: Scope): void {
  const { redirects, stdin } = redirectionsOf(node.redirects, scope, substitute);
  if (redirects.length > 0) {
    const { shell: { cwd, exported: env }, place, machine, depth } = scope;
    const source = scope.source.slice(node.command.end, node.end).trim();
    scope.reader.add(
      { program: "", path: "", args: [], cwd, env, redirects, place, machine, source, dialect: "bash" },
      depth,
    );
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
