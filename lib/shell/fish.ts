// Fish, written again as the Bash that makes the same calls.
import { quoteWord } from "./quote.ts";

const TOKEN =
  /(?:\\[^]|'(?:\\[^]|[^'\\])*'|"(?:\\[^]|[^"\\])*"|&>|>&|[^\s;|&()'"\\])+|&&|\|\||&?\||[;&()\n]|[^\S\n]+|[^]/gy;
const CLOSERS: Readonly<Record<string, string>> = {
  if: "fi",
  for: "done",
  while: "done",
  begin: "}",
  function: "}",
  switch: ";; esac",
};

export function fishAsBash(source: string): string {
  return block(source.replace(/\\\n/g, " "), { at: 0 });
}

/** Reads up to the end of the text, or the `)` of a substitution. */
function block(source: string, cursor: { at: number }): string {
  const open: string[] = [];
  let [text, word, opener] = ["", "", ""];
  let words: string[] = [];
  const endWord = (): void => void (word !== "" && words.push(word), word = "");
  const endCommand = (separator: string): void => {
    endWord();
    if (words.length === 0) return;
    if (words[0] === "and" || words[0] === "or") {
      text = text.replace(/\n$/, words.shift() === "and" ? " && " : " || ");
    }
    const [keyword = "", second] = words;
    if (Object.hasOwn(CLOSERS, keyword)) open.push(CLOSERS[keyword]!);
    if (keyword === "if" || (keyword === "else" && second === "if")) opener = "; then :";
    else if (keyword === "for" || keyword === "while") opener = "; do :";
    text += keyword === "end" ? [open.pop(), ...words.slice(1)].join(" ") : command(words);
    text += separator === "\n" ? `${opener}\n` : ` ${separator} `;
    if (separator === "\n") opener = "";
    words = [];
  };
  while (cursor.at < source.length) {
    TOKEN.lastIndex = cursor.at;
    const [token] = TOKEN.exec(source)!;
    if (token[0] === "#" && word === "") {
      const end = source.indexOf("\n", cursor.at);
      cursor.at = end < 0 ? source.length : end;
      continue;
    }
    cursor.at += token.length;
    if (token === ")") break;
    if (token === "(") word = `${word.replace(/\$$/, "")}"$(${block(source, cursor)})"`;
    else if (/^(?:[;\n]|&&?|\|\|?|&\|)$/.test(token)) endCommand(token === ";" ? "\n" : token === "&|" ? "|" : token);
    else if (token.trim() === "") endWord();
    else word += wordPart(token);
  }
  endCommand("\n");
  return text;
}

function wordPart(token: string): string {
  return token.replace(/\\[^]|'(?:\\[^]|[^'\\])*'|"(?:\\[^]|[^"\\])*"|\$\w+(?:\[\d+\])?|`/g, (part) => {
    if (part[0] === "'") return quoteWord(part.slice(1, -1).replace(/\\(['\\])/g, "$1"));
    if (part[0] !== "$") return part.replaceAll("`", "\\`");
    const [name, index] = part.slice(1).split(/[[\]]/);
    if (name === "argv") return `"\${${index ?? "@"}}"`;
    return `"\${${name}[${index ? Number(index) - 1 : "@"}]}"`;
  });
}

function command([first = "", ...rest]: string[]): string {
  switch (first) {
    case "if":
    case "while":
      return `${first} ${command(rest)}`;
    case "not":
      return `! ${command(rest)}`;
    case "else":
      return rest[0] === "if" ? `el${command(rest)}` : `else :\n${command(rest)}`;
    case "begin":
      return `{ :\n${command(rest)}`;
    case "function":
      return `function ${rest[0]} { :`;
    case "switch":
      return `case ${rest[0]} in __none__) :`;
    case "case":
      return `;; ${rest.map((pattern) => pattern.replace(/^['"]([\w*-]+)['"]$/, "$1")).join("|")}) :`;
    case "set": {
      const at = rest.findIndex((word) => !word.startsWith("-"));
      // Bash takes no redirection inside an array.
      const end = rest.findIndex((word) => /^[\d&]?[<>]/.test(word));
      if (end >= 0) return `${command([first, ...rest.slice(0, end)])} ${rest.slice(end).join(" ")}`;
      const [flags, name = "", values] = [rest.slice(0, at).join(" "), rest[at], rest.slice(at + 1)];
      if (!/^\w+$/.test(name) || /(?:^| )-\w*[qnS]|--query/.test(flags)) return `type ${rest.join(" ")}`;
      if (/(?:^| )-\w*e|--erase/.test(flags)) return `unset ${name}`;
      const assignment = `${name}${/(?:^| )-\w*[ap]|pend/.test(flags) ? "+" : ""}=(${values.join(" ")})`;
      return /(?:^| )-\w*x|--export/.test(flags) ? `export ${assignment}` : assignment;
    }
    default:
      return [first, ...rest].join(" ");
  }
}
