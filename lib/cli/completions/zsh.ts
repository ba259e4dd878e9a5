import { quoteWord } from "../../shell/quote.ts";
import type { FlagOutline, Input, Outline } from "./outline.ts";

/** Works both as a file on `fpath` and when it is sourced. */
export function zshScript(commands: readonly Outline[]): string {
  return `#compdef handback

_handback() {
  if ((CURRENT == 2)); then
    local -a names=(
${commands.map(({ name, summary }) => `      ${quoteWord(`${name}:${summary}`)}`).join("\n")}
    )
    if [[ $PREFIX == -* ]]; then compadd -- --help --version; else _describe command names; fi
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
${commands.map((command) => `    ${command.name}) _arguments ${specs(command).map(quoteWord).join(" ")} ;;`).join("\n")}
  esac
}

if [[ $funcstack[1] == _handback ]]; then _handback "$@"; else compdef _handback handback; fi`;
}

function specs({ flags, words, takesFile }: Outline): string[] {
  return [
    ...flags.map(flagSpec),
    ...words.length > 0 ? [`:operand:${action(words)}`] : [],
    ...takesFile ? [`:file:${action("file")}`] : [],
  ];
}

function flagSpec({ name, help, value, multiple }: FlagOutline): string {
  const described = `[${help.replace(/[\\[\]:]/g, "\\$&")}]`;
  return `${multiple ? "*" : ""}--${name}${value ? `=${described}:${name}:${action(value)}` : described}`;
}

function action(input: Input): string {
  return typeof input === "string" ? { file: "_files", folder: "_files -/", text: " " }[input] : `(${input.join(" ")})`;
}
