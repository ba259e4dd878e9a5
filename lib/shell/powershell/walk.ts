import { posix } from "node:path";
import { combined, writing } from "../equivalent.ts";
import { LIMITS, MAY_NOT_RUN, texts, UNKNOWN, type Word } from "../model.ts";
import { absolutePath } from "../paths.ts";
import { LimitReached, type Reader, type Start } from "../reader.ts";
import { filePaths } from "./cmdlets.ts";
import { isCmdlet, runCommand } from "./command.ts";
import { clauseHolds, fixParameters } from "./conditions.ts";
import { bounded, evaluate } from "./evaluate.ts";
import { type Argument, bind, cmdletName } from "./parameters.ts";
import { parsePowerShell } from "./parser.ts";
import { callHere, eitherWay, type Scope, type Session, variable } from "./scope.ts";
import type { Element, Expression, Statement } from "./syntax.ts";

const MAX_STEPS = 100_000;

/** Reports every call in a PowerShell text to `reader`. */
export function walkPowerShell(source: string, start: Start, reader: Reader): void {
  const { body, error } = parsePowerShell(source);
  if (error) reader.complain(`it has a syntax error (${error})`);
  const { cwd, env, depth, masked, positionals: [file, ...words] = [] } = start;
  const session: Session = {
    cwd,
    env,
    previousDirs: [],
    variables: new Map(),
    tables: new Map(),
    functions: new Map(),
    text: source,
    fixed: new Map(),
    mayHaveLeft: false,
    steps: 0,
  };
  const path = file && absolutePath(file.text, cwd)?.replaceAll("\\", "/");
  if (path) {
    session.variables.set("psscriptroot", [{ text: posix.dirname(path) }]).set("pscommandpath", [{ text: path }]);
  }
  const args = words.map((word) => ({ words: [word], name: /^-([a-z]+:?)$/i.exec(word.text)?.[1]?.toLowerCase() }));
  run(body, { session, reader, start, depth, masked, source, args });
}

function run(body: readonly Statement[], scope: Scope): Word[] {
  if (scope.depth > LIMITS.depth) throw new LimitReached(`it nests deeper than ${LIMITS.depth} levels`);
  let hasLeft = false;
  return bounded(body.flatMap((statement, index) => {
    if (hasLeft) return [];
    const chosen = chosenBranch(statement, scope);
    hasLeft = chosen?.some((one) => /^(?:return|exit|throw)(?:\s|$)/i.test(sourceOf(one))) === true;
    if (++scope.session.steps > MAX_STEPS) throw new LimitReached(`it runs more than ${LIMITS.calls} commands`);
    const next = body[index + 1];
    if (index > 0 && checksStatus(statement)) {
      // It leaves only with the status of what came before.
      const { mayHaveLeft } = scope.session;
      walk(statement, scope);
      scope.session.mayHaveLeft = mayHaveLeft;
      return [];
    }
    const decides = !next || checksStatus(next);
    const inner = decides ? scope : { ...scope, masked: scope.masked ?? "a later command decides the status" };
    return chosen ? run(chosen, inner) : walk(statement, inner);
  }));
}

/** The statements that an `if` runs. Undefined when that cannot be told. */
function chosenBranch(node: Statement, scope: Scope): Statement[] | undefined {
  if (node.type !== "control" || node.keyword !== "if" || scope.session.fixed.size === 0) return undefined;
  for (const clause of [node, ...node.otherwise]) {
    if (clause.type !== "control") return undefined;
    const holds = clauseHolds(clause.source, scope);
    if (holds !== false) return holds && clause.body;
  }
  return [];
}

function sourceOf(node: Statement | undefined): string {
  return node?.type === "chain" ? node.pipelines[0]![0]!.source : "";
}

/** `exit $LASTEXITCODE`, or `if ($LASTEXITCODE -ne 0) { exit 1 }`. */
function checksStatus(statement: Statement): boolean {
  if (statement.type !== "control") return /^exit \$lastexitcode$/i.test(sourceOf(statement));
  return /^if\s*\(\s*(?:\$lastexitcode(?: -(?:ne|gt) 0)?|(?:-not |!)\$\?)\s*\)/i.test(statement.source) &&
    /^(?:exit (?:[1-9]|\$lastexitcode)|throw\b)/i.test(sourceOf(statement.body.at(-1)));
}

function walk(node: Statement, scope: Scope): Word[] {
  const { session } = scope;
  const perhaps: Scope = { ...scope, masked: scope.masked ?? MAY_NOT_RUN };
  switch (node.type) {
    case "chain": {
      const lastRescue = node.operators.lastIndexOf("||");
      return node.pipelines.flatMap((pipeline, index) => {
        const reason = node.background
          ? "it runs in the background"
          : index <= lastRescue
          ? "`||` turns its failure into a success"
          : undefined;
        return node.operators[index - 1] === "||"
          ? eitherWay(scope, () => walkPipeline(pipeline, perhaps))
          : walkPipeline(pipeline, { ...scope, masked: scope.masked ?? reason });
      });
    }
    case "assignment":
      assign(node, scope);
      return [];
    case "function":
      session.functions.set(node.name, node.body);
      return [];
    case "param":
      declare(node.declarations, scope);
      return [];
    case "foreach":
      return run(node.values, perhaps).flatMap((value) => {
        session.variables.set(node.name, [value]);
        return bounded(run(node.body, perhaps));
      });
    case "control":
      run(node.condition, { ...scope, masked: scope.masked ?? `\`${node.keyword}\` swallows its status` });
      if (/^(?:try|finally|begin|process|end|do)$/.test(node.keyword)) return run(node.body, scope);
      return [node.keyword === "switch" ? switchArms(node.body) : node.body, node.otherwise].flatMap((body) =>
        eitherWay(scope, () => run(body, perhaps))
      );
  }
}

function switchArms(body: readonly Statement[]): Statement[] {
  return body.flatMap((arm) => arm.type === "chain" ? arm.pipelines[0]![0]!.words : [])
    .flatMap((word) => word.type === "block" ? word.body : []);
}

function soleExpression(node: Statement): Expression | undefined {
  const element = node.type === "chain" ? node.pipelines[0]![0]! : undefined;
  return element?.isCommand ? undefined : element?.words[0];
}

function assign({ target, operator, value }: Statement & { type: "assignment" }, scope: Scope): void {
  const { session } = scope;
  const inner: Scope = { ...scope, masked: scope.masked ?? "its status is lost in an assignment" };
  const literal = soleExpression(value);
  const name = target.type === "variable" ? target.name : "";
  if (literal?.type === "block") session.functions.set(`$${name}`, literal.body);
  if (literal?.type === "table") {
    const pairs = literal.entries.flatMap(([key, entry]): Argument[] => [
      { name: `${key.toLowerCase()}:`, words: [{ text: `-${key}` }] },
      { words: walk(entry, inner) },
    ]);
    session.tables.set(name, pairs);
  }
  let words = literal?.type === "table" ? [{ text: UNKNOWN }] : walk(value, inner);
  if (operator === "+=") {
    const before = variable(name, scope);
    words = before.length === 1 && /^[\\/.;]/.test(words[0]?.text ?? "")
      ? combined(before, words)
      : [...before, ...words];
  } else if (operator !== "=") words = [{ text: UNKNOWN }];
  if (name.startsWith("env:")) session.env = { ...session.env, [name.slice(4)]: texts(words).join(" ") };
  else session.variables.set(name, bounded(words));
}

/** Gives each declared parameter its argument, or else its default. */
function declare(declarations: readonly Statement[], scope: Scope): void {
  const names = declarations.flatMap(function namesIn(this: void, node): string[] {
    const target = node.type === "assignment" ? node.target : soleExpression(node);
    const items = target?.type === "list" ? target.items : [target];
    const own = items.flatMap((item) => item?.type === "variable" ? [item.name] : []);
    if (node.type !== "assignment") return own;
    // In `$a = 1, $b` the comma starts the next parameter.
    const value = node.value.type === "assignment" ? node.value.target : soleExpression(node.value);
    const first = value?.type === "list" ? value.items[0] : value;
    scope.session.variables.set(own.at(-1) ?? "", first ? evaluate(first, scope, run) : [{ text: UNKNOWN }]);
    return value?.type === "list" ? [...own, ...namesIn(node.value).slice(first?.type === "variable" ? 1 : 0)] : own;
  }).slice(0, 64);
  const given = bind(scope.args, names.join(" "));
  for (const name of names) {
    const words = given.get(name);
    if (words) scope.session.variables.set(name, words);
  }
  if (scope.depth === scope.start.depth) fixParameters(names, scope);
  else for (const name of names) scope.session.fixed.delete(name);
}

function walkPipeline(elements: readonly Element[], scope: Scope): Word[] {
  // A cmdlet leaves the last program's status as it is, unless it cuts the program short.
  const lastHiding = elements.findLastIndex(({ source }) => {
    const name = cmdletName(/^\S*/.exec(source)![0]);
    return !isCmdlet(name) || (name === "select-object" && /\s-f/i.test(source));
  });
  let flowing: Word[] | undefined;
  elements.forEach((element, index) => {
    const masked = scope.masked ?? (index < lastHiding ? "the pipe gives the status of a later command" : undefined);
    const inner: Scope = { ...scope, masked, source: element.source };
    for (const { target, append } of element.redirects) {
      const files = filePaths(evaluate(target, inner, run), scope.reader.shellEnv, false)
        .filter(({ text }) => !/^nul$/i.test(text));
      if (files.length > 0) scope.reader.add(writing(callHere(inner), files, append), scope.depth);
    }
    flowing = element.isCommand ? runCommand(element, flowing, inner, run) : evaluate(element.words[0]!, inner, run);
  });
  return flowing ?? [];
}
