import type { Listing } from "../command.ts";
import { bashScript } from "./bash.ts";
import { fishScript } from "./fish.ts";
import { type Outline, outline } from "./outline.ts";
import { powershellScript } from "./powershell.ts";
import { zshScript } from "./zsh.ts";

export interface CompletingShell {
  /** The name under which the shell looks for the script. */
  file: string;
  write(commands: readonly Outline[]): string;
}

export const shells: Record<string, CompletingShell> = {
  bash: { file: "handback.bash", write: bashScript },
  zsh: { file: "_handback", write: zshScript },
  fish: { file: "handback.fish", write: fishScript },
  powershell: { file: "handback.ps1", write: powershellScript },
};

export async function completionScript(shell: CompletingShell, commands: Record<string, Listing>): Promise<string> {
  const outlines: Outline[] = [];
  for (const [name, { summary, load }] of Object.entries(commands)) {
    outlines.push(outline(name, summary, (await load()).command));
  }
  return shell.write(outlines);
}
