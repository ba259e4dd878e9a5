import type { ArithmeticExpression, ParameterExpansionPart, ParsedScript, Word as WordNode, WordPart } from "unbash";
import { type Call, isCertain, isKnown, UNKNOWN, UNSET, type Word } from "../model.ts";
import { outputOf } from "../output.ts";
import { expandBraces } from "./braces.ts";
import { doubtVariables, type Scope } from "./scope.ts";

/** Walks a substitution and returns the call whose output it yields. */
export type Substitute = (script: ParsedScript, scope: Scope) => Call | undefined;

const MAX_FIELDS = 256;
const MAX_BRACED_PARTS = 64;
const MAX_WORD_LENGTH = 1024 * 1024;
const PROCESS_NUMBERS: readonly string[] = ["$", "!", "?", "#", "RANDOM", "UID", "PPID", "BASHPID", "SECONDS"];

/** The arguments that a word becomes: braces are expanded, and unquoted values split. */
export function expandWord(node: WordNode, scope: Scope, substitute: Substitute): Word[] {
  if (!node.parts) return [withHome({ text: node.value }, node.text, scope)];
  let rows: Word[][] = [[]];
  for (const part of node.parts) {
    if (part.type === "BraceExpansion") {
      const inner = part.parts ? joined(part.parts.flatMap((p) => valueOf(p, scope, substitute))).text : part.text;
      const choices = expandBraces(inner, node.parts.length > MAX_BRACED_PARTS ? 1 : MAX_FIELDS / rows.length);
      rows = rows.flatMap((row) => choices.map((text) => attach(row, [{ text, glob: /[*?[]/.test(text) }])));
    } else {
      const value = valueOf(part, scope, substitute);
      const fields = /Expansion$/.test(part.type) ? value.flatMap(split) : value;
      rows = rows.map((row) => attach(row, fields));
    }
  }
  return rows.flatMap((row) => row.map((word, index) => index === 0 ? withHome(word, node.text, scope) : word));
}

/** The single value of a word that is not split: an assignment, a redirection's target, a heredoc. */
export function expandWhole(
  node: { text: string; value?: string; parts?: readonly WordPart[] },
  scope: Scope,
  substitute: Substitute,
): Word {
  const word = node.parts
    ? joined(node.parts.map((part) => joined(valueOf(part, scope, substitute), " ")))
    : { text: node.value ?? node.text };
  return node.value === undefined ? word : withHome(word, node.text, scope);
}

export function walkArithmetic(node: ArithmeticExpression | undefined, scope: Scope, substitute: Substitute): void {
  if (!node) return;
  if (node.type === "ArithmeticCommandExpansion") {
    if (node.script) substitute(node.script, scope);
  } else if (node.type === "ArithmeticWord") node.parts?.forEach((part) => valueOf(part, scope, substitute));
  else {
    for (const child of Object.values(node)) if (typeof child === "object") walkArithmetic(child, scope, substitute);
  }
}

/** We do no sums, so a variable that one assigns to is in doubt. */
export function doubtAssigned(sum: string, { shell }: Scope): void {
  if (/(?<![=!<>])=(?!=)|\+\+|--|<<=|>>=/.test(sum)) doubtVariables(shell, sum.match(/\w+/g) ?? []);
}

function valueOf(part: WordPart, scope: Scope, substitute: Substitute): Word[] {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [{ text: part.value }];
    case "Glob":
      return [{ text: part.value, glob: true }];
    case "ExtendedGlob":
    case "BraceExpansion":
      part.parts?.forEach((inner) => valueOf(inner, scope, substitute));
      return [{ text: part.text, glob: part.type === "ExtendedGlob" }];
    case "DoubleQuoted":
    case "LocaleString":
      if (part.parts.length === 0) return [{ text: "" }];
      return part.parts.reduce<Word[]>((row, inner) => attach(row, valueOf(inner, scope, substitute)), []);
    case "SimpleExpansion":
      return variable(part.text.slice(1), scope);
    case "ParameterExpansion":
      return parameter(part, scope, substitute);
    case "ArithmeticExpansion": {
      walkArithmetic(part.expression, scope, substitute);
      doubtAssigned(part.text, scope);
      const [next] = /^\$\(\( ?\$?OPTIND ?- ?1 ?\)\)$/.test(part.text) ? variable("OPTIND", scope) : [];
      return [next && isCertain(next) ? { text: `${Number(next.text) - 1}` } : { text: "1", guess: true }];
    }
    case "CommandExpansion":
    case "ProcessSubstitution": {
      const from = part.script && substitute(part.script, scope);
      if (part.type === "ProcessSubstitution") return [{ text: "/dev/fd/63", from }];
      const output = from && outputOf(from, scope.reader.shellEnv);
      return [output === undefined ? { text: UNKNOWN, from } : { text: output.replace(/\n+$/, ""), guess: true }];
    }
  }
}

export function variable(name: string, { shell, place, reader: { shellEnv } }: Scope, whole = false): Word[] {
  if (name === "#" && shell.positionals?.every(isCertain)) return [{ text: `${shell.positionals.slice(1).length}` }];
  if (name === "@" || name === "*") return shell.positionals?.slice(1) ?? [];
  if (/^\d+$/.test(name)) {
    return [
      shell.positionals?.[Number(name)] ??
        {
          text: UNSET,
          guess: !shell.positionals?.every(isCertain),
        },
    ];
  }
  if (name === "BASH_SOURCE") return [shell.positionals?.[0] ?? { text: UNKNOWN }];
  const own = shell.variables.get(name);
  if (own) return whole ? own : own.slice(0, 1);
  if (name === "PWD") return [{ text: shell.cwd ?? UNKNOWN }];
  if (name === "OLDPWD") return [{ text: shell.previousDirs.at(-1) ?? UNKNOWN }];
  // Any number will do: what matters is that it cannot lead out of a folder.
  if (PROCESS_NUMBERS.includes(name)) return [{ text: "1", guess: true }];
  if (place !== "local") return [{ text: name === "HOME" ? "/~" : UNKNOWN }];
  return [{
    text: name === "HOME" ? shellEnv.home : shellEnv.variable(name) ?? (shell.hasUnread ? UNKNOWN : UNSET),
    guess: true,
  }];
}

function parameter(part: ParameterExpansionPart, scope: Scope, substitute: Substitute): Word[] {
  const { operation, index, prefix } = part;
  const all = variable(part.parameter, scope, index !== undefined);
  const position = index && expandWhole(index, scope, substitute).text;
  const value = position === undefined || position === "@" || position === "*"
    ? all
    : [all[Number(position)] ?? { text: UNKNOWN }];
  if (prefix) return [{ text: prefix === "#" ? "1" : UNKNOWN, guess: true }];
  if (!operation) return value;
  const operands = Object.values(operation).filter((field): field is WordNode => typeof field === "object");
  const [operand = { text: "" }] = operands.map((word) => expandWhole(word, scope, substitute));
  if (operation.type === "Remove") return value.map((word) => trimmed(word, operation.operator, operand.text));
  if (operation.type !== "Default") return [{ text: UNKNOWN }];

  const missing = value.length === 0 || value[0]!.text === UNSET ||
    (value[0]!.text === "" && operation.operator[0] === ":");
  const guess = operand.guess || value[0]?.guess;
  if (operation.operator.endsWith("+")) return [{ ...missing ? { text: "" } : operand, guess }];
  if (!missing) return value;
  if (operation.operator.endsWith("?")) return [{ text: UNKNOWN }];
  if (operation.operator.endsWith("=")) scope.shell.variables.set(part.parameter, [{ ...operand, guess }]);
  return [{ ...operand, guess }];
}

/** `${name%pattern}` and its kin, for a pattern with at most one star, at its open end. */
function trimmed(word: Word, operator: string, pattern: string): Word {
  const atEnd = operator.startsWith("%");
  const starred = atEnd ? pattern.endsWith("*") : pattern.startsWith("*");
  const literal = !starred ? pattern : atEnd ? pattern.slice(0, -1) : pattern.slice(1);
  const { text } = word;
  if (/[*?[]/.test(literal) || !isKnown(text + literal)) return { text: UNKNOWN, from: word.from };
  if (!starred) {
    const fits = literal !== "" && (atEnd ? text.endsWith(literal) : text.startsWith(literal));
    return fits ? { ...word, text: atEnd ? text.slice(0, -literal.length) : text.slice(literal.length) } : word;
  }
  const at = atEnd === (operator.length === 1) ? text.lastIndexOf(literal) : text.indexOf(literal);
  return at < 0 ? word : { ...word, text: atEnd ? text.slice(0, at) : text.slice(at + literal.length) };
}

function split(word: Word): Word[] {
  const fields = word.text.split(/\s+/, MAX_FIELDS).filter(Boolean);
  return fields.map((text) => ({ ...word, text, glob: /[*?[]/.test(text) }));
}

/** Glues the first of `fields` to the last of `row`, as the shell does with the parts of one word. */
function attach(row: Word[], fields: Word[]): Word[] {
  const last = row.at(-1);
  const [first, ...rest] = fields;
  return last && first ? [...row.slice(0, -1), joined([last, first]), ...rest] : [...row, ...fields];
}

function joined(words: Word[], separator = ""): Word {
  // Unlike `join`, `+` copies nothing, and a long word is glued on to many times.
  const text = words.reduce((all, word, index) => index === 0 ? word.text : all + separator + word.text, "");
  return {
    // `a=$a$a` doubles a value each time.
    text: text.length > MAX_WORD_LENGTH ? UNKNOWN : text,
    glob: words.some((word) => word.glob),
    guess: words.some((word) => word.guess),
    from: words.find((word) => word.from)?.from,
  };
}

function withHome(word: Word, written: string, scope: Scope): Word {
  const tilde = /^(?:\{|\w+=)?~/.test(written) && /^(\w+=)?~([\w.+-]*)(?=\/|$)/.exec(word.text);
  if (!tilde) return word;
  const [whole, assignment = "", user] = tilde;
  const [home] = variable(user === "+" ? "PWD" : user === "-" ? "OLDPWD" : "HOME", scope);
  const dir = /^\w/.test(user!) ? `${home!.text}/../${user}` : home!.text;
  return { ...word, text: assignment + dir + word.text.slice(whole.length) };
}
