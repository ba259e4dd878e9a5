import type { Input, Outline } from "./outline.ts";

/** Works in Bash 3.2, which macOS ships, and needs no bash-completion package. */
export function bashScript(commands: readonly Outline[]): string {
  return `_handback_offer() {
  local found
  while IFS= read -r found; do COMPREPLY+=("$found"); done < <(compgen "$@" -- "$word")
}

_handback_paths() {
  compopt -o filenames 2>/dev/null
  _handback_offer "$1"
}

_handback() {
  local word=\${COMP_WORDS[COMP_CWORD]} before=\${COMP_WORDS[COMP_CWORD - 1]}
  COMPREPLY=()
  # Bash splits --flag=value into three words.
  if [[ $word == = ]]; then word=; elif [[ $before == = ]]; then before=\${COMP_WORDS[COMP_CWORD - 2]}; fi
  if ((COMP_CWORD == 1)); then
    ${offer([...commands.map(({ name }) => name), "--help", "--version"])}
    return
  fi
  case \${COMP_WORDS[1]}:$before:$word in
${commands.flatMap(cases).map((line) => `    ${line} ;;`).join("\n")}
  esac
}

complete -F _handback handback`;
}

function cases({ name, flags, words, takesFile }: Outline): string[] {
  return [
    ...flags.flatMap((flag) => flag.value ? [`${name}:--${flag.name}:*) ${offer(flag.value)}`] : []),
    `${name}:*:-*) ${offer(flags.map((flag) => `--${flag.name}`))}`,
    ...words.length > 0 ? [`${name}:${name}:*) ${offer(words)}`] : [],
    ...takesFile ? [`${name}:*) ${offer("file")}`] : [],
  ];
}

function offer(input: Input): string {
  if (typeof input !== "string") return `_handback_offer -W '${input.join(" ")}'`;
  return { file: "_handback_paths -f", folder: "_handback_paths -d", text: ":" }[input];
}
