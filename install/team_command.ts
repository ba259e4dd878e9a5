// The command of a project's entries, which a team commits. It names no path, and without handback it does nothing.

export const PROJECT_FLAG = "--project";

/**
 * One line for every shell that a host uses. To sh, zsh and fish, the first string ends at the third quote, and `#`
 * begins a comment. To PowerShell it ends at the second, and all from `<#` to `#>` is one. Without handback, `cat`
 * takes the event, since a host reports a hook that leaves it unread.
 */
export function teamCommand(args: readonly string[]): string {
  const call = ["handback", ...args].join(" ");
  return String.raw`echo "\" <# " >/dev/null; command -v handback >/dev/null && exec ${call}; cat >/dev/null; exit 0 ` +
    `#> >$null; if (Get-Command handback -ErrorAction Ignore) { ${call} }; exit 0`;
}

export function isTeamCommand(command: string, host: string): boolean {
  return command.includes(` exec handback hook ${host} ${PROJECT_FLAG}`);
}
