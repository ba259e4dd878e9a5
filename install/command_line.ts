import type { Shell } from "../lib/model/host_settings.ts";

const PLAIN = /^[\w/.:+-]+$/;

/** `words` as a line that `shell` runs. Paths must already have forward slashes. */
export function commandLine(words: readonly string[], shell: Shell): string {
  const line = words.map((word) => PLAIN.test(word) ? word : QUOTE[shell](word)).join(" ");
  // To PowerShell, a line that starts with a quote is a string and not a call.
  return shell === "powershell" && line.startsWith("'") ? `& ${line}` : line;
}

// PowerShell takes curly quotes for straight ones.
const QUOTE: Record<Shell, (word: string) => string> = {
  "sh": (word) => `'${word.replaceAll("'", `'\\''`)}'`,
  "powershell": (word) => `'${word.replace(/['‘-‛]/g, "$&$&")}'`,
  // `C:/'Program Files/x.exe'`: with its root left bare, both shells read one word and neither needs `&`.
  "sh-or-powershell": (word) =>
    word.replace(
      /(^[A-Za-z]:\/|^\/+)|(['‘-‛]+)|[^'‘-‛]+/g,
      (run, root, quotes) => root ? run : quotes ? `"${run}"` : `'${run}'`,
    ),
};

/** The words of a line that runs one program; undefined when it does anything more. Variables stay unexpanded, and `ending` is left out. */
export function wordsOf(whole: string, ending = ""): string[] | undefined {
  const line = whole.endsWith(ending) ? whole.slice(0, whole.length - ending.length) : whole;
  const call = /^\s*& /.exec(line);
  const rest = line.slice(call?.[0].length).trim();
  if (/^\w+=/.test(rest)) return undefined;
  const piece = /([ \t]+)|'((?:[^']|'')*)'|"((?:(?!\$\()[^"`])*)"|\\([ '])|([^\s'"`;&|<>()#])/y;
  const words = [""];
  while (piece.lastIndex < rest.length) {
    const match = piece.exec(rest);
    if (!match) return undefined;
    const [, gap, single, double, escaped, bare] = match;
    if (gap) words.push("");
    else {words[words.length - 1] += single?.replace(call ? /(['‘-‛])\1/g : /''/g, call ? "$1" : "") ?? double ??
        escaped ?? bare!;}
  }
  return words;
}
