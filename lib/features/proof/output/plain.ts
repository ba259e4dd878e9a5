// A run's output as a person would see it, a line at a time.

/** Colours and cursor moves; titles and links; the short escapes, as `tput` prints them; and stray controls. */
const INVISIBLE =
  /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b[()][0-~]|\x1b[78=>M]|[\x00-\x08\x0b\x0c\x0e-\x1f]/g;
/** turbo's `api:test: `, pnpm's `pkg/a test: `, Bun's `api test: `, mise's `[test] ` and Compose's `web-1 | `. */
const PREFIX =
  /^(?:[\w@/.-]+[: ](?:test|e2e|check|ci)[\w:-]*:(?: |$)|\[(?!INFO|ERROR|WARN|warn)[\w@/:-]+\] |[\w.-]+-\d+ +\| )\s*/;

export function visibleText(raw: string): string {
  return raw.replace(INVISIBLE, "");
}

/** As a terminal would leave it. */
export function plainLine(raw: string): string {
  const text = visibleText(raw).trimEnd();
  return text.slice(text.lastIndexOf("\r") + 1).trimStart();
}

export function withoutPrefix(line: string): string {
  return line.replace(PREFIX, "");
}

export function plainText(output: string): string {
  return output.split("\n").map((raw) => withoutPrefix(plainLine(raw))).join("\n");
}
