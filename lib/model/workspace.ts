import type { Content } from "./content.ts";

/** What a tool call may change. */
export interface Footprint {
  /**
   * What it may write beside its `paths`. `edit` (an edit tool) and `named` (a command): nothing. `bystander`, as a
   * build, a test run or a commit: no source file. `checkout`: what a pull or another branch brings. `shell`: any file.
   */
  kind: "edit" | "named" | "bystander" | "checkout" | "shell";
  /** The work trees that it runs in or names. */
  trees: string[];
  /** The files that it is known to write, make or remove, as real paths. A folder stands for all in it. */
  paths: string[];
  /** Those of the paths that it renames. */
  moves?: { from: string; to: string }[];
  /** It changes something that no scan of the project's files would show. */
  acts?: boolean;
  /** Its success means that a `git push` succeeded. */
  pushes?: boolean;
  /** It names a git command that makes a commit. */
  commits?: boolean;
  /** How each of its paths stood at this event. */
  versions?: Version[];
  /** The same at the call's start, once it has ended. */
  versionsBefore?: Version[];
}

/** A file at one moment, known only by its size and times. */
export interface Version {
  stamp: string;
  /** When it had last changed. */
  at: number;
  born?: number;
}

/** A tool call that may have written files. */
export interface WritingCall extends Footprint {
  session: number;
  id: string;
  startedAt: number;
  endedAt?: number;
  /** Where `startedAt` was worked out from how long it ran: the earliest that it can have begun. */
  earliest?: number;
  /** Set unless it ran all through that window. `sometime`: part was spent at a dialog. `maybe`: it may never have run. */
  ran?: "sometime" | "maybe";
  /** The sequence numbers of its start and its end. */
  started: number;
  ended?: number;
}

/** A file that differs from HEAD, or whose changes git would not show. */
export interface FileState {
  /** What it would hold with no uncommitted change. */
  base: Content;
  content: Content;
  /** While this stays the same, the file is not read again. */
  stamp: string;
  /** It is a compiled program. */
  program?: true;
  /** Git ignores it, and it is watched because no build brings it back. */
  ignored?: true;
  /** A checkpoint has dealt with these bytes: they are saved, or are of a kind that is not. */
  checkpointed?: true;
}

/** The files of a work tree that a scan lists, by their names in it. Outside git, that is every file. */
export type Snapshot = Map<string, FileState>;

/** `runner`: a test runner or a git hook. `checkout`: a pull, a merge or a change of branch. */
export type Owner = "own" | "other" | "runner" | "checkout" | "undo" | "unclear";

/**
 * Why a change is the session's. `named`: an edit tool made just that edit, or a command that ran names the file.
 * `inferred`: it happened while that agent alone ran a program that may write any file. `unclear`: anything else.
 */
export type Ground = "named" | "inferred" | "unclear";

/** One file's change between two scans. */
export interface Change {
  /** Absolute. */
  path: string;
  tree: string;
  before: Content;
  after: Content;
  at: number;
  owner: Owner;
  /** Set with `call`. It is `unclear` for a mixed change, and for any owner but `own`. */
  ground?: Ground;
  /** The session's own call that made it or, on an unclear ground, may have. */
  call?: string;
  /** An edit tool made it. */
  byEditTool?: boolean;
  /** Someone else wrote to the file too, and their part cannot be told from the session's. */
  mixed?: boolean;
  /** The file is new at this path, but was not born in the call: it was moved here, or was here unseen. */
  arrived?: boolean;
  /** Where a command that named both paths moved it from. */
  movedFrom?: string;
  /** It is outside what git tracks, and matters only to undo. With a path outside `tree`, it is outside the project. */
  ignored?: boolean;
  /** It is a copy of an env or key file. */
  secret?: boolean;
  /** Set when the file held someone else's uncommitted work before: what it holds in HEAD. */
  othersWorkOver?: Content;
  turn: number;
  /** The scan that found it. */
  scan: number;
}

/** A file that the session has changed. */
export interface OwnFile {
  tree: string;
  /** Before the session first changed it. */
  origin: Content;
  /** As the session last left it. */
  authored: Content;
  /** At the last scan. It differs from `authored` when something else has changed the file since. */
  current: Content;
  /** That something was a pull or checkout. */
  fromCheckout?: boolean;
  /** What is uncommitted in it is not the session's work alone. */
  shared?: boolean;
  /** Its size and times at the last scan. */
  stamp: string;
}

export interface Commit {
  id: string;
  subject: string;
  /** The scan that found it. */
  scan?: number;
}

/** The session may have changed files that we could not see. */
export interface BlindSpot {
  /** For the user: the cause, and its fix where there is one. */
  why: string;
  turn: number;
  scan: number;
  /** The last call that may have written, where that is known. */
  call?: string;
  /** A later scan that can read every tree finds what was missed. */
  temporary?: boolean;
}

export interface TreeState {
  /** Undefined outside git, and empty before the first commit. */
  head?: string;
  /** The size and times of git's index. */
  index?: string;
  /** When all of its files were last compared. */
  comparedAt?: number;
}

export interface WorkspaceState {
  /** How many scans there have been. */
  scans: number;
  scannedAt?: number;
  /** The sequence number of the last event before the latest scan. */
  scannedThrough: number;
  /** The same, for the latest scan that could read every tree. */
  attributedThrough: number;
  /** Those with a snapshot. */
  trees: Record<string, TreeState>;
  /** The latest scan that found a tree on another commit. */
  headMovedAtScan?: number;
  /** Made in this turn. */
  commits: Commit[];
  /** The branch of each work tree when the session last worked there in this turn. */
  branches?: Record<string, string>;
  /** The env files in the project's folders, by their names in it. */
  envFiles?: string[];
  /** The files could not be scanned at the last prompt, nor since. */
  noBaseline?: boolean;
  /** The clock went back since the last scan. */
  clockStepped?: boolean;
  blindSpot?: BlindSpot;
  /** The key of the last change, of any session, that was stored before the latest scan. */
  lastChange?: number;
  /** Why a file could not be saved in this turn. */
  checkpointFailure?: string;
}
