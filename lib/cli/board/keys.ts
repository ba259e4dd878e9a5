/** A named key such as "up", one typed character, or pasted text, which is never taken for commands. */
export type Key = string | { pasted: string };

const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";
/** An escape sequence, Alt with a key, or one character. */
const TOKEN = /^(?:\x1b\[[0-?]*[ -/]*[@-~]?|\x1bO[@-~]?|\x1b[^\x00-\x1f]|[^])/u;
const UNFINISHED = /^\x1b(?:\[[0-?]*[ -/]*|O)?$/;

const NAMES: Record<string, string> = {
  "\r": "enter",
  "\n": "enter",
  "\t": "tab",
  "\x7f": "backspace",
  "\b": "backspace",
  "\x1b": "escape",
  "\x02": "page-up",
  "\x03": "ctrl-c",
  "\x06": "page-down",
  "\x0c": "ctrl-l",
  "\x0e": "down",
  "\x10": "up",
  "\x15": "ctrl-u",
  "\x1a": "ctrl-z",
};
const SEQUENCES: Record<string, string> = {
  A: "up",
  B: "down",
  C: "right",
  D: "left",
  H: "home",
  F: "end",
  "1~": "home",
  "7~": "home",
  "4~": "end",
  "8~": "end",
  "5~": "page-up",
  "6~": "page-down",
};

/** The keys in `input`. `rest` may be the start of a sequence, and belongs before the next input. */
export function decodeKeys(input: string): { keys: Key[]; rest: string } {
  const keys: Key[] = [];
  let rest = input;
  while (rest && !UNFINISHED.test(rest)) {
    if (rest.startsWith(PASTE_START)) {
      const end = rest.indexOf(PASTE_END);
      if (end < 0) break;
      keys.push({ pasted: rest.slice(PASTE_START.length, end) });
      rest = rest.slice(end + PASTE_END.length);
      continue;
    }
    const [token] = TOKEN.exec(rest)!;
    const key = NAMES[token] ?? (token.startsWith("\x1b") ? SEQUENCES[token.slice(2).replace(/^1;\d+/, "")] : token);
    if (key && !/\p{Cc}/u.test(key)) keys.push(key);
    rest = rest.slice(token.length);
  }
  return { keys, rest };
}
