// Control characters and the marks that reorder text: with these gone, a string cannot drive a terminal.
const UNSAFE = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Someone else's text, safe to print. Keeps newlines and tabs. */
export function printable(text: string): string {
  return text.replace(/\r\n/g, "\n").replace(UNSAFE, "\ufffd");
}

/** Someone else's text as one safe line of at most `max` characters. */
export function oneLine(text: string, max = 200): string {
  const line = printable(text.trimStart().slice(0, max * 4).replace(/\s+/g, " ")).trim();
  return line.length <= max ? line : `${line.slice(0, max - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}
