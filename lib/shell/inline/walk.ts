// One forgiving reader for several languages. It follows values through expressions and ignores control flow.
import { combined, equivalent } from "../equivalent.ts";
import { type Call, LIMITS, UNKNOWN, UNSET, type Word } from "../model.ts";
import { changeDir } from "../paths.ts";
import { LimitReached, type Reader } from "../reader.ts";
import { actionOf, callsOf } from "./actions.ts";
import type { Snippet } from "./interpreters.ts";
import { builtPath, environmentValue, filledIn, joinedPaths, parentOf, type Use } from "./paths.ts";
import { type Language, type Token, tokenize } from "./tokens.ts";
import { listValue, textValue, unknownValue, type Value } from "./value.ts";

interface Program {
  language: Language;
  reader: Reader;
  here: Call;
  depth: number;
  variables: Map<string, Value>;
  nesting: number;
}

interface Walk {
  program: Program;
  code: string;
  tokens: Token[];
  at: number;
}

const MAX_NESTING = 100;

/** Reports what the code that `call` hands to an interpreter would do. */
export function walkInline({ code, language, args }: Snippet, call: Call, reader: Reader, depth: number): void {
  reader.spend(code);
  const here: Call = { ...call, stdin: undefined, masked: "the code around it decides the status" };
  const given = args.map((word) => ({ words: [word] }));
  const argv = listValue([unknownValue(), ...given]);
  const variables = new Map<string, Value>([
    ["sys.argv", argv],
    ["process.argv", argv],
    ["$argv", argv],
    ["ARGV", listValue(given)],
    ["@ARGV", listValue(given)],
    ["__dirname", textValue(".")],
  ]);
  read(code, { language, reader, here, depth, variables, nesting: 0 });
}

function read(code: string, program: Program): Value[] {
  return sequence({ program, code, tokens: tokenize(code, program.language), at: 0 }, false);
}

/** The text of a name or mark ahead. Empty for a string, and at the end. */
function ahead({ tokens, at }: Walk, offset = 0): string {
  return tokens[at + offset]?.text ?? "";
}

function accept(walk: Walk, ...marks: string[]): boolean {
  const found = marks.includes(ahead(walk));
  if (found) walk.at++;
  return found;
}

/** The values up to a closing bracket, or to the end. In `isList`, `name=value` is a keyword and sets nothing. */
function sequence(walk: Walk, inBrackets: boolean, isList = false): Value[] {
  const { program } = walk;
  if (++program.nesting > MAX_NESTING) throw new LimitReached("it nests too deeply");
  const values: Value[] = [];
  while (walk.at < walk.tokens.length) {
    const { at } = walk;
    if (accept(walk, ")", "]", "}")) {
      if (inBrackets) break;
    } else if (!accept(walk, ",", ";", "\n") && !binding(walk)) values.push(item(walk, isList));
    if (walk.at === at) walk.at++;
  }
  program.nesting--;
  return values;
}

function item(walk: Walk, isList: boolean): Value {
  const { variables, language } = walk.program;
  const name = walk.tokens[walk.at]?.kind === "name" ? ahead(walk) : undefined;
  const mark = ahead(walk, 1);
  if (name && language === "python" && !isList && pythonStatement(walk)) return unknownValue();
  if (name && (mark === "=" || (mark === ":" && isList && language !== "python"))) {
    walk.at += 2;
    const value = expression(walk);
    if (mark === ":" || (isList && language === "python")) return { ...value, key: name };
    variables.set(name, value);
    return value;
  }
  if (name && (mark === "+=" || mark === ".=")) variables.set(name, unknownValue());
  const value = expression(walk);
  if (accept(walk, "as")) variables.set(ahead(walk), value);
  return value;
}

/** `a: T = x`, `a, b = x, y`, and an `if` that narrows a listed name by its ending. */
function pythonStatement(walk: Walk): boolean {
  const { variables } = walk.program;
  const { start } = walk.tokens[walk.at]!;
  const line = walk.code.slice(start, start + 120);
  const [, tested = "", ending] =
    /^if (\w+)\.endswith\(["']([\w.-]+)["']\)(?::(?!\s*(?:continue|pass))|\])/.exec(line) ?? [];
  const listed = variables.get(tested)?.words;
  if (listed?.every(({ text, glob }) => glob && text.endsWith("*")) && !/\belse\b/.test(line)) {
    variables.set(tested, { words: combined(listed, [{ text: ending! }]) });
  }
  const startsStatement = /^[\n;]?$/.test(ahead(walk, -1));
  const head = startsStatement &&
    /^(?!else|try|finally|except)(\w+(?:, *\w+)+|\w+(?=:))(?:: *[\w.[\]]+)? *=(?!=)/.exec(line);
  if (!head) return false;
  while (!accept(walk, "=") && walk.at < walk.tokens.length) walk.at++;
  const values = bareArguments(walk);
  const names = head[1]!.split(/, */);
  names.forEach((name, index) => variables.set(name, values.length === names.length ? values[index]! : unknownValue()));
  return true;
}

/** Imports, loop heads and parameter lists: the forms other than `=` that give names a meaning. */
function binding(walk: Walk): boolean {
  const { variables, language } = walk.program;
  if (accept(walk, "const", "let", "var", "my", "with")) return true;
  if (!/^(?:import|from|for|foreach|def|function|\{)$/.test(ahead(walk))) return false;
  const line = walk.code.slice(walk.tokens[walk.at]!.start, walk.tokens[walk.at]!.start + 400);
  const skip = (text: string): true => {
    const end = walk.tokens[walk.at]!.start + text.length;
    while (walk.at < walk.tokens.length && walk.tokens[walk.at]!.start < end) walk.at++;
    return true;
  };
  const bindAll = (names: string, meaning: (name: string) => string): void => {
    for (const entry of names.split(",")) {
      const words = entry.match(/[\w.$]+/g);
      if (words) variables.set(words.at(-1)!, unknownValue(meaning(words[0]!)));
    }
  };
  const python = language === "python" && /^(?:from ([\w.]+) )?import (\([^)]*\)|[^\n;#]*)/.exec(line);
  if (python) bindAll(python[2]!, (name) => python[1] ? `${python[1]}.${name}` : name);
  if (python) return skip(python[0]);
  const script = /^(?:import ([^'";]+?) from |(\{[\w\s,:]+\}) *= *(?:require|await import)\()["']([^"']+)["']\)?/.exec(
    line,
  );
  if (script) {
    const [names, module] = [script[1] ?? script[2]!, moduleName(script[3]!)];
    bindAll(names, (name) => names.includes("{") ? `${module}.${name}` : module);
    return skip(script[0]);
  }
  const definition = /^(?:def|function) ?\w* ?\(([^()]*)\)/.exec(line);
  for (const name of definition?.[1]?.match(/(?<=^|,) *[\w$]+/g) ?? []) variables.set(name.trim(), unknownValue());
  if (definition) return skip(definition[0]);
  const loop = /^for(?:each)? (?:my )?(\$\w+) *(?=\()|^for *(?:\((?:const|let|var) )?([\w, ]+?) (?:in|of) /.exec(line);
  if (!loop) return false;
  skip(loop[0]);
  const names = (loop[1] ?? loop[2]!).split(/, */);
  const value = expression(walk);
  const rows = value.items?.slice(0, 256);
  names.forEach((name, index) => {
    const column = rows && listValue(rows.map((row) => row.items?.[index] ?? unknownValue()));
    variables.set(name, memberOf(names.length > 1 ? column ?? unknownValue() : value));
  });
  if (loop[0].includes("(")) accept(walk, ")");
  return true;
}

function moduleName(specifier: string): string {
  return specifier.replace(/^(?:node|npm):|\/promises$/g, "");
}

function memberOf({ words, isPath, items }: Value): Value {
  return items?.[0]?.items ? unknownValue() : { words, isPath };
}

function expression(walk: Walk): Value {
  const { language } = walk.program;
  const glue = language === "perl" || language === "php" ? "." : "+";
  let left = operand(walk);
  for (let operator = ahead(walk); [glue, "/", "%", "||", "??", "or", "?"].includes(operator); operator = ahead(walk)) {
    walk.at++;
    const right = operand(walk);
    if (operator === glue) {
      left = left.items
        ? listValue([...left.items.slice(0, 256), ...right.items ?? [right]])
        : { words: combined(left.words, right.words) };
    } else if (operator === "/") left = { words: joinedPaths([left, right], true), isPath: true };
    else if (operator === "%") left = filledIn(left, right.items ?? [right], /%[sd]/);
    else if (operator === "?") left = unknownValue();
    else if (left.words[0]?.text === UNSET) left = right;
  }
  return left;
}

function operand(walk: Walk): Value {
  const { program } = walk;
  const { language, variables } = program;
  while (accept(walk, "await", "new"));
  const start = walk.tokens[walk.at]?.start ?? 0;
  let value = primary(walk);
  let owner: Value | undefined;
  const use = (args: Value[]): Value => {
    const source = walk.code.slice(start, Math.min(start + 2000, walk.tokens[walk.at - 1]?.end ?? start));
    const name = value.name ?? "";
    const closed = ahead(walk) === "." && ahead(walk, 1) === "close";
    return invoke(
      { name, owner, args, closed, here: { ...program.here, source }, shellEnv: program.reader.shellEnv },
      program,
    );
  };
  for (;; owner = undefined) {
    const isAccess =
      ["::", "->", "?.", ...language === "perl" || language === "php" ? [] : ["."]].includes(ahead(walk)) &&
      walk.tokens[walk.at + 1]?.kind === "name";
    if (isAccess) {
      const member = ahead(walk, 1);
      walk.at += 2;
      if (/^(?:forEach|each|map)$/.test(member)) {
        const offset = [1, 2, 3].find((at) =>
          walk.tokens[walk.at + at]?.kind === "name" && !/^(?:async|function)$/.test(ahead(walk, at))
        );
        if (offset) variables.set(ahead(walk, offset), memberOf(value));
      }
      if (value.name === undefined || value.name.startsWith(".")) owner = value;
      value = property(value, member, program);
    } else if (!/^[([{]$/.test(ahead(walk)) && !(value.name && /perl|ruby/.test(language))) return value;

    const isEnvironment = /^(?:os\.environ|process\.env|\$?_?ENV|\$_SERVER)$/.test(value.name ?? "");
    if (accept(walk, "(")) value = use(sequence(walk, true, true));
    else if (accept(walk, "[") || (isEnvironment && language === "perl" && accept(walk, "{"))) {
      const index = ahead(walk);
      const [key, ...more] = sequence(walk, true);
      if (isEnvironment) {
        value = environmentValue(key?.name ? textValue(key.name) : key, {
          ...program,
          shellEnv: program.reader.shellEnv,
        });
      } else if (value.name === "Dir") value = (value = unknownValue("Dir.glob"), use(key ? [key] : []));
      else {value = (more.length === 0 && /^\d+$/.test(index) ? value.items?.[Number(index)] : undefined) ??
          unknownValue();}
    } else if (/perl|ruby/.test(language) && value.name) {
      // These two call a function without brackets.
      const acts = actionOf(value.name, language, false) ?? value.name === "glob";
      const takes = acts && (walk.tokens[walk.at]?.kind ?? "mark") !== "mark" &&
        !/^(?:if|for|unless|or)$/.test(ahead(walk));
      if (takes) value = use(bareArguments(walk));
      else if (/\.(?:home|pwd|tmpdir|mktmpdir|to_s|expand_path|rmtree)$/.test(value.name)) value = use([]);
      else if (!isAccess) return value;
    } else if (!isAccess) return value;
  }
}

function bareArguments(walk: Walk): Value[] {
  if (++walk.program.nesting > MAX_NESTING) throw new LimitReached("it nests too deeply");
  const args: Value[] = [];
  do {
    accept(walk, "my");
    args.push(item(walk, true));
  } while (accept(walk, ","));
  walk.program.nesting--;
  return args;
}

function property(value: Value, member: string, program: Program): Value {
  if (value.name === "process.env") {
    return environmentValue(textValue(member), { ...program, shellEnv: program.reader.shellEnv });
  }
  if (value.name !== undefined && !value.name.startsWith(".")) {
    const name = member === "promises" || member === "default" ? value.name : `${value.name.slice(-100)}.${member}`;
    return program.variables.get(name) ?? unknownValue(name);
  }
  if (member === "name" && value.words[0]?.text.endsWith("XXXXXX")) return value;
  return member === "parent" ? parentOf(value) : unknownValue(`.${member}`);
}

function primary(walk: Walk): Value {
  const { program } = walk;
  const token = walk.tokens[walk.at];
  if (!token || /^[)\]},;\n]$/.test(token.text)) return unknownValue();
  walk.at++;
  if (token.kind === "name") {
    const isShell = token.text === "$" && walk.tokens[walk.at]?.parts && program.language === "javascript";
    if (isShell) return runInShell(filled(walk.tokens[walk.at++]!, program), walk, token);
    const known = program.variables.get(token.text);
    return known ? { ...known, key: undefined } : unknownValue(token.text);
  }
  if (token.kind === "command") return runInShell(filled(token, program), walk, token);
  if (token.kind === "words") return listValue(token.parts![0]!.trim().split(/\s+/).map(textValue));
  if (token.kind === "string") {
    let words = filled(token, program);
    // Neighbouring strings are one string, and in awk so is all that stands side by side.
    for (let next; (next = walk.tokens[walk.at]); walk.at++) {
      if (next.kind === "string") words = combined(words, filled(next, program));
      else if (program.language !== "awk" || next.kind !== "name") break;
      else words = combined(words, (program.variables.get(next.text) ?? unknownValue()).words);
    }
    return { words };
  }
  if (!/^[([{]$/.test(token.text)) return unknownValue();
  const items = comprehension(walk) ?? sequence(walk, true, token.text === "{" && program.language === "javascript");
  return token.text === "(" && items.length === 1 ? items[0]! : listValue(items);
}

/** In `[f(x) for x in xs]` the loop's head comes last, but has to be read first. */
function comprehension(walk: Walk): Value[] | undefined {
  if (walk.program.language !== "python") return undefined;
  for (let offset = 0, depth = 0; offset < 40 && depth >= 0; offset++) {
    const text = ahead(walk, offset);
    depth += /^[([{]$/.test(text) ? 1 : /^[)\]}]$/.test(text) ? -1 : 0;
    if (depth !== 0 || text !== "for") continue;
    const body: Walk = { ...walk, tokens: walk.tokens.slice(walk.at, walk.at + offset), at: 0 };
    walk.at += offset;
    sequence(walk, true);
    return sequence(body, false);
  }
  return undefined;
}

function filled({ parts = [] }: Token, program: Program): Word[] {
  return parts.reduce<Word[]>((row, part, index) => {
    const values = index % 2 ? read(part, program) : [textValue(part)];
    return combined(row, values.length === 1 ? values[0]!.words : [{ text: UNKNOWN }]);
  }, [{ text: "" }]);
}

function runInShell(lines: readonly Word[], { program, code, tokens, at }: Walk, { start }: Token): Value {
  const here = { ...program.here, source: code.slice(start, tokens[at - 1]!.end) };
  for (const { text } of lines) program.reader.add(equivalent(here, "sh", "-c", text), program.depth);
  return unknownValue();
}

function invoke(use: Use, program: Program): Value {
  const first = use.args[0]?.words[0]?.text ?? UNKNOWN;
  if (/^(?:require|import|__import__)$/.test(use.name)) return unknownValue(moduleName(first));
  if (use.name === "RegExp") return unknownValue(use.name);
  if (use.name === "text" || use.name === "sqlalchemy.text") return use.args[0] ?? unknownValue();
  const action = actionOf(use.name, program.language, use.owner?.isPath ?? false);
  if (!action) return builtPath(use) ?? unknownValue();
  if (use.args.length > LIMITS.calls) throw new LimitReached(`it runs more than ${LIMITS.calls} commands`);
  if (action === "chdir") program.here = { ...program.here, cwd: changeDir(program.here.cwd, first) };
  else for (const call of callsOf(action, use, program.language)) program.reader.add(call, program.depth);
  return unknownValue();
}
