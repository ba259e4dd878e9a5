export type Language = "python" | "javascript" | "ruby" | "perl" | "php" | "awk";

export interface Token {
  /** `command`: a string that a shell runs. `words`: a list written as `qw(a b)`. `other`: a number or a pattern. */
  kind: "name" | "mark" | "string" | "command" | "words" | "other";
  text: string;
  /** Of a string: text at even places, and the code that is put into it at odd ones. */
  parts?: string[];
  start: number;
  end: number;
}

/** Splits code so far that strings, patterns and comments are never taken for code. */
export function tokenize(code: string, language: Language): Token[] {
  const tokens: Token[] = [];
  const isScript = language === "perl" || language === "ruby";
  const comment = language === "javascript"
    ? /\/\/.*|\/\*[^]*?(?:\*\/|$)/y
    : language === "php"
    ? /(?:\/\/|#).*|\/\*[^]*?(?:\*\/|$)/y
    : /#.*/y;
  let at = 0;
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    const found = pattern.exec(code)?.[0];
    at += found?.length ?? 0;
    return found;
  };
  const upTo = (opener: string): string => {
    const closer = ")]}>"["([{<".indexOf(opener)] ?? opener;
    const from = at;
    for (let depth = 0; at < code.length; at++) {
      if (code[at] === "\\") at++;
      else if (code.startsWith(closer, at) && depth-- === 0) break;
      else if (code[at] === opener) depth++;
    }
    const body = code.slice(from, at);
    at += closer.length;
    return body;
  };
  const string = (kind: Token["kind"], body: string, fills: boolean, raw = false): Omit<Token, "start" | "end"> => {
    const parts = fills ? body.split(holes(language)) : [body];
    return { kind, text: "", parts: parts.map((part, index) => raw || index % 2 ? part : unescaped(part)) };
  };
  const next = (): Omit<Token, "start" | "end"> => {
    const previous = tokens.at(-1);
    const wantsOperand = !previous ||
      (previous.kind === "mark"
        ? !/^[)\]}]$/.test(previous.text)
        : /^(?:return|if|unless|split|and|or)$/.test(previous.text));
    const opener = take(language === "python" ? /[rbfu]{0,2}(?:"""|'''|["'])/iy : /["'`]/y);
    if (opener) {
      const quote = opener.replace(/^\w+/, "");
      const fills = language === "python"
        ? /f/i.test(opener)
        : quote === "`" || (quote === '"' && (isScript || language === "php"));
      return string(
        quote === "`" && language !== "javascript" ? "command" : "string",
        upTo(quote),
        fills,
        /r/i.test(opener),
      );
    }
    const quoting = language === "perl" && previous?.text !== "->"
      ? take(/(?:q[qwxr]?|m|s|tr|y)[/({[|#!]/y)
      : language === "ruby"
      ? take(/%[qQwWxr][/({[|!]/y)
      : undefined;
    if (quoting) {
      const body = upTo(quoting.at(-1)!);
      if (/^[sty]/.test(quoting)) upTo(take(/[({[]/y) ?? quoting.at(-1)!);
      const kind = /w/i.test(quoting)
        ? "words"
        : quoting.includes("x")
        ? "command"
        : /^%?q[^r]/i.test(quoting)
        ? "string"
        : "other";
      return string(kind, body, /x|qq|Q/.test(quoting));
    }
    if (wantsOperand && language !== "python" && take(/\/(?:\\.|\[(?:\\.|[^\]\\\n]){0,80}\]|[^/\\\n[]){1,400}\//y)) {
      return { kind: "name", text: "RegExp" };
    }
    const name = take(language === "perl" ? /[$@]?[A-Za-z_]\w*/y : /[A-Za-z_$][\w$]*/y);
    if (name) return { kind: "name", text: name };
    const number = take(/\d\w*/y);
    return number
      ? { kind: "other", text: number }
      : { kind: "mark", text: take(/::|->|=>|\?\.|[=!<>+.-]=+|\|\||&&|\?\?|[^]/y)! };
  };
  while (at < code.length) {
    if (take(/[^\S\n]+|\\\n/y) ?? take(comment)) continue;
    const start = at;
    tokens.push({ ...next(), start, end: at });
  }
  return tokens;
}

function holes(language: Language): RegExp {
  if (language === "python") return /(?<!\{)\{([^{}]+)\}/;
  if (language === "javascript") return /\$\{([^{}]*)\}/;
  return language === "ruby" ? /#\{([^{}]*)\}/ : /(?<!\\)(\$ENV\{\w+\}|\{\$\w+\}|\$\w+)/;
}

function unescaped(text: string): string {
  return text.replace(/\\([nt\\'"`$])/g, (_, mark: string) => mark === "n" ? "\n" : mark === "t" ? "\t" : mark);
}
