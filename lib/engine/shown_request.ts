import { maskValues } from "../base/secrets.ts";
import type { Dialect } from "../model/event.ts";
import type { ShellEnv } from "../shell/model.ts";
import { parseCommand } from "../shell/parse.ts";

/** A command as the user sees it for approval. Where masking would hide a program or a redirect, nothing is masked. */
export function shownCommand(command: string, dialect: Dialect, shellEnv: ShellEnv, cwd: string): string {
  const masked = maskValues(command);
  const outline = (text: string): string =>
    JSON.stringify(
      parseCommand(text, dialect, shellEnv, cwd).calls
        .map(({ path, redirects }) => [path, ...redirects.map(({ target }) => target.text)]),
    );
  return masked === command || outline(masked) === outline(command) ? masked : command;
}
