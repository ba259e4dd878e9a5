import type { Assignment, Command, Redirection } from "unbash";
import { type Call, type Input, LEAVES_EARLY, programName, type Redirect, texts, type Word } from "../model.ts";
import type { Scope } from "./scope.ts";
import { expandWhole, expandWord, type Substitute } from "./words.ts";

const DECLARES: readonly string[] = ["export", "local", "declare", "typeset", "readonly"];

/** The call that a simple command makes. Undefined when it only sets variables. */
export function callOf(node: Command, scope: Scope, substitute: Substitute): Call | undefined {
  const { shell } = scope;
  const name = node.name?.value ?? "";
  const words = (node.name ? [node.name, ...node.args] : []).flatMap((arg): Word[] => {
    const declared = arg.type === "Word" ? arg.value : arg.name;
    if (name === "local" && !scope.hidden?.has(declared)) scope.hidden?.set(declared, shell.variables.get(declared));
    if (arg.type === "Word") return expandWord(arg, scope, substitute);
    const value = assignedValue(arg, scope, substitute);
    if (DECLARES.includes(name)) shell.variables.set(arg.name, value);
    if (name === "export") shell.exported = { ...shell.exported, [arg.name]: texts(value).join(" ") };
    return [{ text: `${arg.name}=${texts(value).join(" ")}` }];
  });

  let env = shell.exported;
  for (const prefix of node.prefix) {
    if (prefix.type !== "Assignment") continue;
    const value = assignedValue(prefix, scope, substitute);
    if (node.name) env = { ...env, [prefix.name]: texts(value).join(" ") };
    else shell.variables.set(prefix.name, value);
  }

  const { redirects, stdin } = redirectionsOf(node.redirects, scope, substitute);
  const [first, ...args] = words;
  if (!first && redirects.length === 0) return undefined;
  return {
    program: programName(first?.text ?? ""),
    path: first?.text ?? "",
    args,
    cwd: shell.cwd,
    env,
    redirects,
    stdin: stdin ?? scope.stdin,
    place: scope.place,
    machine: scope.machine,
    source: scope.source.slice(node.pos, node.end),
    dialect: "bash",
    masked: scope.masked ?? shell.trapped ?? (shell.mayHaveLeft ? LEAVES_EARLY : undefined),
  };
}

export function redirectionsOf(
  nodes: readonly Redirection[],
  scope: Scope,
  substitute: Substitute,
): { redirects: Redirect[]; stdin?: Input } {
  const redirects: Redirect[] = [];
  let stdin: Input | undefined;
  for (const node of nodes) {
    if (node.type === "HereDoc") {
      stdin = { text: expandWhole(node.body, scope, substitute).text };
      continue;
    }
    if (!node.target) continue;
    const target = expandWhole(node.target, scope, substitute);
    if (node.type === "HereString") stdin = { text: target.text, from: target.from };
    else if (node.operator === "<") stdin = target.from ? { from: target.from } : { file: target };
    else if (node.operator !== "<&" && !(node.operator === ">&" && /^\d*-?$/.test(target.text))) {
      const ofErrors = node.descriptor?.type === "FileDescriptor" && node.descriptor.value === 2;
      const append = node.operator.endsWith(">>") || node.operator === "<>";
      redirects.push({ target, append, ...ofErrors && { ofErrors } });
    }
  }
  return { redirects, stdin };
}

function assignedValue({ name, value, append }: Assignment, scope: Scope, substitute: Substitute): Word[] {
  const before = append ? scope.shell.variables.get(name) ?? [] : [];
  if (value.type === "ArrayValue") {
    return [
      ...before,
      ...value.elements.flatMap((word) => expandWord(word, scope, substitute)),
    ];
  }
  const word = expandWhole(value, scope, substitute);
  // A pattern in a value is matched where the variable is used unquoted, not here.
  return [{
    text: texts([...before, word]).join(""),
    from: word.from,
    guess: word.guess || append,
  }];
}
