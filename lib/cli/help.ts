import type { Command } from "./command.ts";
import { commands } from "./list.ts";
import { paint } from "./output.ts";

export function overview(): string {
  return [
    "handback governs the moment a coding agent hands work back.",
    `${heading("Usage")}\n  handback COMMAND [FLAGS]`,
    `${heading("Commands")}\n${columns(Object.entries(commands).map(([name, { summary }]) => [name, summary]))}`,
    "`handback COMMAND --help` has flags and examples; `handback --version` prints the version.",
  ].join("\n\n");
}

export function helpFor(name: string, command: Command): string {
  const flags = Object.entries(command.flags).map(([flag, { value, choices, help }]): [string, string] => [
    `--${flag} ${choices?.join("|") ?? value ?? ""}`.trim(),
    help,
  ]);
  const usage = ["handback", name, command.operands, flags.length > 0 && "[FLAGS]", command.takesPaths && "[-- PATH…]"]
    .filter(Boolean).join(" ");
  return [
    command.about,
    `${heading("Usage")}\n  ${usage}`,
    flags.length > 0 && `${heading("Flags")}\n${columns(flags)}`,
    `${heading("Examples")}\n${columns(command.examples.map(([line, meaning]) => [line, `# ${meaning}`]))}`,
  ].filter(Boolean).join("\n\n");
}

function heading(text: string): string {
  return paint("bold", text);
}

function columns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n");
}
