import type { Content } from "./content.ts";

/** What a tool call may change. */
export interface Footprint {
  /** `bystander`: a plain test run or a commit. What the runner or a git hook writes meanwhile is nobody's change. */
  kind: "edit" | "shell" | "bystander";
  /** The work trees that it runs in or names. */
  trees: string[];
  /** Its targets: paths for an edit, and for a command only their marks, since a word may be a secret. */
  paths: string[];
  /** It changes something that no scan of the project's files would show. */
  acts?: boolean;
  /** Its success means that a `git push` succeeded. */
  pushes?: boolean;
  /** It names a git command that makes a commit. */
  commits?: boolean;
  /** For an edit: how each of its paths stood at this event. */
  versions?: Version[];
  /** The same at the edit's start, once it has ended. */
  versionsBefore?: Version[];
}

/** A file at one moment, known only by its size and times. */
export interface Version {
  stamp: string;
  /** When it had last changed. */
  at: number;
}

/** A tool call that may have written files. */
export interface WritingCall extends Footprint {
  session: number;
  id: string;
  startedAt: number;
  endedAt?: number;
  /** The sequence number of its end. */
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

/** One file's change between two scans. */
export interface Change {
  /** Absolute. */
  path: string;
  tree: string;
  before: Content;
  after: Content;
  at: number;
  owner: Owner;
  /** The session's own call that made it or, with an unclear owner, may have. */
  call?: string;
  /** An edit tool made it. */
  byEditTool?: boolean;
  /** Someone else wrote to the file too, and their part cannot be told from the session's. */
  mixed?: boolean;
  /** It is outside what git tracks, and matters only to undo. */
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
  /** The clock went back since the last scan. */
  clockStepped?: boolean;
  blindSpot?: BlindSpot;
  /** The key of the last change, of any session, that was stored before the latest scan. */
  lastChange?: number;
  /** Why a file could not be saved in this turn. */
  checkpointFailure?: string;
  /** For the agent's next prompt: what the user has undone. */
  news?: string[];
}
