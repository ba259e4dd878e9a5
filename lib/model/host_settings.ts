import type { Env } from "../base/paths.ts";

export type Scope = "user" | "project";

export type Shell = "sh" | "powershell" | "sh-or-powershell";

/** The fields of one hook, in the host's own names and units. */
export type Entry = { command: string } & Record<string, string | number | boolean>;

/** All that the installer and the doctor know of a host. */
export interface HostSettings {
  title: string;
  /** The host counts as present when one of these is on PATH, or its user folder exists. */
  programs: readonly string[];
  userDir(env: Env): string;
  /** Relative to the project root. */
  projectDir: string;
  fileName: string;
  /** What the host itself can read. We read comments, trailing commas and a BOM in any case. */
  reads: { comments: boolean; trailingCommas: boolean; bom: boolean };
  /** `grouped` is `hooks.<event>[].hooks[]`; `flat` is `hooks.<event>[]`. */
  layout: "grouped" | "flat";
  /** Top-level keys that the host demands beside `hooks`. They are added only where missing. */
  required?: Readonly<Record<string, string | number>>;
  /** The entry for each event. Changing one can cost every user the host's trust in it. */
  entries(command: string): Record<string, Entry>;
  /** The oldest version that handback works with. Undefined for a host that was never run. */
  oldest?: string;
  /** The newest version that it was run with. */
  newest?: string;
  /** The first version that knows an event, where an older one would complain of it. */
  eventsSince?: Readonly<Record<string, string>>;
  /**
   * For a host with no command hooks: the whole text of a file of our own, such as a plugin that starts `words`.
   * `mark` must stand in a comment on its first line. `layout`, `reads` and `entries` are then not used.
   */
  ownFile?(words: readonly string[], mark: string): string;
  /** A second entry, in which `hook HOST --wait` waits for the user's answer, and its event. */
  waitingEntry?(command: string): [event: string, entry: Entry];
  /** Appended to the command, for a host that would take the shell's own failure for a block. */
  commandEnding?: string;
  /** The shell that runs a hook on Windows. Elsewhere it is `sh`. */
  windowsShell: Shell;
  /** Set when the host trusts a hook by its position: what to do for hooks that have moved. */
  afterMove?: string;
  /** Whether `auto` blocks a stop in this host's interactive sessions. */
  autoBlocks: boolean;
  stepLeft(scope: Scope): string;
}

/** One hook in a settings file, anyone's. */
export interface FoundHook {
  event: string;
  /** `["hooks", event, group, "hooks", index]`, or `["hooks", event, index]` in a flat file. */
  path: (string | number)[];
  /** Empty for a hook that runs no command. */
  command: string;
  fields: Record<string, unknown>;
  /** A matcher keeps some of the event's occurrences from this hook. */
  narrowed: boolean;
}

/** One hook that `install` writes. */
export interface WantedHook {
  event: string;
  entry: Entry;
}

export type IsOurs = (command: string) => boolean;

/** What an install remembers of a settings file, so that an uninstall can give back its very bytes. */
export interface Receipt {
  /** Every command that we wrote into the file: a renamed binary is known by nothing else. */
  commands: string[];
  /** The file without our hooks. Absent when there was no file. */
  original?: string;
  /** The file as we left it. Absent after an uninstall. */
  installed?: string;
  /** The outermost folder that we made for the file. */
  madeDir?: string;
}

/** A host's settings file as it is now, and the command that belongs in it. */
export interface Target {
  host: HostSettings;
  /** With links resolved. */
  file: string;
  /** Undefined when there is no file. */
  text: string | undefined;
  backups: string;
  receipt: Receipt;
  scope: Scope;
  /** The host's, where it could be asked. */
  version: string | undefined;
  /** The program and its arguments, and the line that starts them. */
  words: string[];
  command: string;
  /** The line that names this very binary. For a project, `command` is one for any machine. */
  ownCommand: string;
  wanted: WantedHook[];
  isOurs: IsOurs;
  ours: FoundHook[];
}

export type NamedHost = [name: string, host: HostSettings];
