import { completionScript, shells } from "../completions/script.ts";
import { type Command, type ExitCode, type Listing, UsageError } from "../command.ts";
import { print } from "../output.ts";

const names: string[] = Object.keys(shells);

/** It is handed the list of commands, which has it too. */
export const completions = (commands: Record<string, Listing>): Command => ({
  operands: names.join("|"),
  maxOperands: 1,
  about: "Prints a script that makes your shell complete handback's commands and flags.",
  flags: {},
  examples: [
    [`eval "$(handback completions bash)"`, "in ~/.bashrc"],
    [`eval "$(handback completions zsh)"`, "in ~/.zshrc, after compinit"],
    ["handback completions fish | source", "in ~/.config/fish/config.fish"],
    ["handback completions powershell | Out-String | iex", "in $PROFILE"],
  ],
  async run({ positionals: [name = ""] }): Promise<ExitCode> {
    if (!Object.hasOwn(shells, name)) throw new UsageError(`completions needs a shell: ${names.join(", ")}.`);
    print(await completionScript(shells[name]!, commands));
    return 0;
  },
});
