import type { StatusEntry } from "../../git/status.ts";
import type { Pane } from "../../base/tmux.ts";
import type { Place } from "../../model/attention.ts";
import type { Protected } from "../../model/guard.ts";
import type { ShellEnv } from "../../shell/model.ts";
import type { Peer } from "../../workspace/peers.ts";

/**
 * `project`: the project and its worktrees. `opened`: a folder that the user gave the host, the config or the session.
 * `scratch`: temp folders, harmless devices, the host's plans and memory. `ours`: handback's state, config and binary.
 */
export type Zone = "project" | "opened" | "scratch" | "ours" | "outside";

/** All that the guard can learn of the machine. It only reads, by itself or through git and an archive's lister. */
export interface GuardEnv extends ShellEnv {
  root: string;
  hosts: readonly Protected[];
  /** With symlinks resolved. */
  real(path: string): string;
  kind(path: string): "file" | "folder" | "link" | undefined;
  /** The work tree that git itself would find from `dir`. */
  repoAround(dir: string): string | undefined;
  isCompiledProgram(path: string): boolean;
  /** Whether both are files with the same bytes. */
  isCopy(one: string, other: string): boolean;
  /** The names in an archive. Undefined when it cannot be listed. */
  archiveNames(path: string, lister: "tar" | "unzip"): string[] | undefined;
  /** The repo's linked worktrees and submodules. */
  linkedTrees(top: string): string[];
  /** Of a real path. */
  zone(path: string): Zone;
  /** Whether removing the real path `dir` would take the project, the home folder or our own files with it. */
  holdsSomethingVital(dir: string): boolean;
  /** What differs from HEAD or is ignored, under these pathspecs. Undefined when git cannot tell. */
  status(top: string, cwd: string, pathspecs: readonly string[]): StatusEntry[] | undefined;
  /** The output lines of a git command that only reads. Undefined when it fails. */
  git(top: string, ...args: string[]): string[] | undefined;
  /** Whether all that git lacks of this file is the agent's own work. `base` is its object in HEAD. */
  isOwnWork(path: string, base: string): boolean;
  /** Whether the agent has read or edited this file. */
  hasSeen(path: string): boolean;
  /** Whether the session has made the thing with this fingerprint. */
  hasMade(mark: string): boolean;
  /** The other live agents that work in this tree. */
  peersIn(top: string): Peer[];
  /** `server` are the arguments that choose one. */
  tmuxPane(server: string[], target: string | undefined): Pane | undefined;
  tmuxPanes(server: string[]): Pane[];
  /** Those of all live agents, this one too. */
  agentPanes(): NonNullable<Place["tmux"]>[];
}

/** What only the session's record can tell. */
export interface SessionKnowledge
  extends Pick<GuardEnv, "isOwnWork" | "hasSeen" | "hasMade" | "peersIn" | "agentPanes"> {
  /** The folders that the user has opened to it, in the host or by a grant. */
  openFolders(): string[];
  /** The locked files that it is to put back. */
  toRestore(): string[];
}

export interface GuardEnvOptions {
  root: string;
  hosts: readonly Protected[];
  /** From the config, as written there. */
  writeRoots: readonly string[];
  /** More folders that the event says are open. */
  addedDirs?: readonly string[];
  /** Asked only when an answer depends on it. */
  session?<Topic extends keyof SessionKnowledge>(topic: Topic): SessionKnowledge[Topic] | undefined;
}
