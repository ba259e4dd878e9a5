import { type Cursor, expect, nested, peek, skipSpace, take } from "./cursor.ts";
import type { Element, Expression, Statement } from "./syntax.ts";

/** Reads on past an error, so that the commands around it are still seen. */
export function parsePowerShell(text: string): { body: Statement[]; error?: string } {
  const cursor: Cursor = {
    text: text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/[–—]/g, "-"),
    at: 0,
    depth: 0,
  };
  return { body: statements(cursor, ""), error: cursor.error };
}

function statements(cursor: Cursor, closer: string): Statement[] {
  const body: Statement[] = [];
  for (skipSpace(cursor, true); cursor.at < cursor.text.length; skipSpace(cursor, true)) {
    const { at } = cursor;
    if (cursor.text[at] === closer) break;
    if (take(cursor, /[;,]/y)) continue;
    body.push(statement(cursor));
    if (cursor.at === at) cursor.error ??= `unexpected ${cursor.text[at]}`;
    if (cursor.at === at) cursor.at++;
  }
  expect(cursor, closer);
  return body;
}

function enclosed(cursor: Cursor, opener: RegExp, closer: string): Statement[] {
  skipSpace(cursor, true);
  return take(cursor, opener) ? statements(cursor, closer) : [];
}

function statement(cursor: Cursor): Statement {
  return nested(cursor, () => {
    skipSpace(cursor, true);
    return keywordStatement(cursor) ?? chain(cursor);
  });
}

function keywordStatement(cursor: Cursor): Statement | undefined {
  const start = cursor.at;
  const keyword = take(
    cursor,
    /(?:if|elseif|else|while|until|do|foreach|for|switch|try|catch|finally|trap|begin|process|end|function|filter|param)(?=[\s({[])/iy,
  )?.toLowerCase();
  if (!keyword) return undefined;
  skipSpace(cursor, true);
  if (keyword === "param") return { type: "param", declarations: enclosed(cursor, /\(/y, ")") };
  if (keyword === "function" || keyword === "filter") {
    const name = take(cursor, /[\w:.-]*/y)!.toLowerCase();
    const declarations = enclosed(cursor, /\(/y, ")");
    return { type: "function", name, body: [{ type: "param", declarations }, ...enclosed(cursor, /\{/y, "}")] };
  }
  const loop = keyword === "foreach" && take(cursor, /\(\s*\$\w+\s+in\b/iy);
  if (loop) {
    const name = /\w+/.exec(loop)![0].toLowerCase();
    return { type: "foreach", name, values: statements(cursor, ")"), body: enclosed(cursor, /\{/y, "}") };
  }
  take(cursor, /(?:-\w+ +|\[[\w.]+\][, ]*)*/y);
  const condition = enclosed(cursor, /\(/y, ")");
  const body = enclosed(cursor, /\{/y, "}");
  const source = cursor.text.slice(start, cursor.at);
  skipSpace(cursor, true);
  const otherwise = keyword === "if" ? elseClauses(cursor) : [];
  return { type: "control", keyword, condition, body, otherwise, source };
}

function elseClauses(cursor: Cursor): Statement[] {
  const clauses: Statement[] = [];
  while (peek(cursor, /else(?:if)?[\s({]/iy)) clauses.push(statement(cursor));
  return clauses;
}

function chain(cursor: Cursor): Statement {
  const first = element(cursor);
  const operator = !first.isCommand && take(cursor, /(?:[-+*/%]|\?\?)?=/y);
  if (operator) return { type: "assignment", target: first.words[0]!, operator, value: statement(cursor) };
  const pipelines = [[first]];
  const operators: string[] = [];
  for (let joint; (joint = take(cursor, /&&|\|\||(?:\n[ \t]*)?\|/y));) {
    skipSpace(cursor, true);
    if (joint === "&&" || joint === "||") {
      operators.push(joint);
      pipelines.push([]);
    }
    pipelines.at(-1)!.push(element(cursor));
  }
  return { type: "chain", pipelines, operators, background: take(cursor, /&/y) !== undefined };
}

function element(cursor: Cursor): Element {
  const start = cursor.at;
  const isCommand = take(cursor, /&(?!&)|\.(?=[\s$"'{(])/y) !== undefined ||
    !peek(cursor, /[$"'([{@!+-]|\d[\d.]*(?![\w-])/y);
  const words = isCommand ? [] : [operation(cursor)];
  const redirects: Element["redirects"] = [];
  for (skipSpace(cursor);; skipSpace(cursor)) {
    if (take(cursor, /[\d*]?>&\d/y)) continue;
    const redirect = take(cursor, /[\d*]?>>?/y);
    skipSpace(cursor);
    if (redirect) redirects.push({ target: argument(cursor), append: redirect.endsWith(">>") });
    else if (!isCommand || !peek(cursor, /[^\n;|&)}]/y)) break;
    else if (take(cursor, /--%/y)) {
      for (const word of take(cursor, /[^\n|]*/y)!.match(/\S+/g) ?? []) words.push({ type: "text", parts: [word] });
    } else {
      const named = take(cursor, /-[A-Za-z]+:/y);
      words.push(named ? { type: "text", parts: [named], bare: true } : commaList(cursor, argument));
    }
  }
  return { isCommand, words, redirects, source: cursor.text.slice(start, cursor.at).trim() };
}

function commaList(cursor: Cursor, item: (cursor: Cursor) => Expression): Expression {
  const items = [item(cursor)];
  for (skipSpace(cursor); take(cursor, /,/y); skipSpace(cursor)) {
    skipSpace(cursor, true);
    items.push(item(cursor));
  }
  return items.length === 1 ? items[0]! : { type: "list", items };
}

/** An argument that starts with a quote ends with that string, whatever is glued to it. */
function argument(cursor: Cursor): Expression {
  if (peek(cursor, /["'({]|@[("'{\w]/y)) return operand(cursor);
  const parts: (string | Expression)[] = [];
  if (peek(cursor, /\$[\w{(?]/y)) parts.push(operand(cursor));
  while (peek(cursor, /[^\s;|&(){},]/y) && !(typeof parts.at(-1) === "object" && peek(cursor, />/y))) {
    parts.push(quoted(cursor) ?? expansion(cursor) ?? take(cursor, /@\{[\w.-]*\}|[^\s;|&(){},"'`$@]+|[^]/y)!);
  }
  if (parts.length === 1 && typeof parts[0] === "object") return parts[0];
  return { type: "text", parts, bare: true };
}

function operation(cursor: Cursor): Expression {
  const terms: (string | Expression)[] = [];
  for (let wantsOperand = true;;) {
    skipSpace(cursor, wantsOperand);
    const operator = take(cursor, /-[a-z]+|\+\+|--|\.\.|(?:[-+/%!:]|\*(?!>)|\?\??)(?![=?])/iy);
    if (operator) terms.push(operator.toLowerCase());
    else if (wantsOperand) terms.push(commaList(cursor, operand));
    else break;
    wantsOperand = operator !== undefined && operator !== "++" && operator !== "--";
  }
  return terms.length === 1 && typeof terms[0] === "object" ? terms[0] : { type: "operation", terms };
}

function operand(cursor: Cursor): Expression {
  return nested(cursor, () => {
    let target = primary(cursor);
    for (let access; (access = take(cursor, /(?:\.|::)[A-Za-z_]\w*|\[/y));) {
      const index = access === "[" ? [{ type: "group" as const, body: statements(cursor, "]") }] : undefined;
      const args = index ?? (take(cursor, /\(/y) ? methodArguments(cursor) : undefined);
      target = { type: "member", target, name: access.replace(/^[.:]+/, "").toLowerCase(), args };
    }
    return target;
  });
}

function methodArguments(cursor: Cursor): Expression[] {
  const body = statements(cursor, ")");
  const first = body[0]?.type === "chain" ? body[0].pipelines[0]![0]!.words[0] : undefined;
  if (first?.type === "list") return first.items;
  if (first?.type !== "operation") return body.length > 0 ? [{ type: "group", body }] : [];
  // Between a method's brackets a comma binds loosest, not tightest.
  const args: (string | Expression)[][] = [[]];
  for (const term of first.terms) {
    const [head, ...rest] = typeof term === "object" && term.type === "list" ? term.items : [term];
    args.at(-1)!.push(head!);
    for (const item of rest) args.push([item]);
  }
  return args.map((terms) => ({ type: "operation", terms }));
}

function primary(cursor: Cursor): Expression {
  if (take(cursor, /@?\(/y)) return { type: "group", body: statements(cursor, ")") };
  if (take(cursor, /\{/y)) return { type: "block", body: statements(cursor, "}") };
  if (take(cursor, /@\{/y)) return table(cursor);
  const splat = take(cursor, /@\w+(?![\w/@.-])/y);
  if (splat) return { type: "variable", name: splat.toLowerCase() };
  const type = take(cursor, /\[[\w.]+(?:\[[\w., ]*\]|\([^()\n]{0,200}\))?\]/y);
  if (type) {
    const isCast = take(cursor, /\s*(?=[$"'(@[])/y) !== undefined;
    return isCast ? operand(cursor) : { type: "type", name: type.slice(1, -1).toLowerCase().replace(/^system\./, "") };
  }
  const found = quoted(cursor) ?? expansion(cursor) ?? take(cursor, /@[\w/@.-]+|\w*(?:\.\d+)?/y)!;
  return typeof found === "string" ? { type: "text", parts: [found] } : found;
}

function table(cursor: Cursor): Expression {
  const entries: [string, Statement][] = [];
  for (;;) {
    do skipSpace(cursor, true); while (take(cursor, /;/y));
    const key = take(cursor, /(?:[\w$.-]+|'[^'\n]*'|"[^"\n]*")[ \t]*=/y);
    if (!key) break;
    entries.push([key.replace(/["'=\s]/g, ""), statement(cursor)]);
  }
  expect(cursor, "}");
  return { type: "table", entries };
}

/** A backtick escape, a variable or `$(…)`. */
function expansion(cursor: Cursor): string | Expression | undefined {
  const escaped = take(cursor, /`[^]/y)?.[1];
  if (escaped) return escaped === "n" ? "\n" : escaped === "t" ? "\t" : escaped === "r" ? "\r" : escaped;
  if (take(cursor, /\$\(/y)) return nested(cursor, () => ({ type: "group", body: statements(cursor, ")") }));
  const name = take(cursor, /\$(?:\{[^${}\n]*\}|\w+(?::\w+)?|\?)/y)?.replace(/[${}]/g, "");
  if (name === undefined) return undefined;
  const unscoped = name.replace(/^(?:script|global|local|private|using):/i, "");
  return { type: "variable", name: /^env:/i.test(name) ? `env:${name.slice(4)}` : unscoped.toLowerCase() };
}

function quoted(cursor: Cursor): Expression | undefined {
  const opener = take(cursor, /@["'][ \t]*\r?\n|["']/y);
  if (!opener) return undefined;
  const isHere = opener.length > 1;
  const quote = opener[isHere ? 1 : 0]!;
  const closer = isHere ? `\n${quote}@` : quote;
  const parts: (string | Expression)[] = [];
  if (isHere && cursor.text.startsWith(closer, cursor.at - 1)) cursor.at--;
  while (cursor.at < cursor.text.length) {
    if (!isHere && cursor.text.startsWith(quote + quote, cursor.at)) cursor.at++;
    else if (cursor.text.startsWith(closer, cursor.at)) break;
    parts.push((quote === '"' ? expansion(cursor) : undefined) ?? take(cursor, /[^\n"'`$]+|[^]/y)!);
  }
  expect(cursor, closer);
  return { type: "text", parts };
}
