import type { Disk } from "../base/local_disk.ts";
import type { Config, LoadedConfig } from "../config/config.ts";
import type { GuardEnv, GuardEnvOptions, SessionKnowledge } from "../features/guard/guard_env.ts";
import type { Project } from "../features/proof/project.ts";
import type { SecretFinder, SecretSources } from "../model/secrets.ts";
import type { ConfigText, Session } from "../model/session.ts";
import type { Footprint, OwnFile, Version, WorkspaceState } from "../model/workspace.ts";
import type { ShellEnv } from "../shell/model.ts";
import type { Store } from "../store/store.ts";
import type { ScanOptions } from "../workspace/scan.ts";

export interface Scanned {
  workspace: WorkspaceState;
  files: Map<string, OwnFile>;
}

/** All that a handler learns of the files and of git. A part that needs much code is loaded when it is asked for. */
export interface FileView extends Disk {
  projectRoot(dir: string): string;
  /** Folders outside a project in which what an agent writes is nothing to report. */
  scratchDirs(): string[];
  /** `pinned` stands in for the project's file. */
  config(root: string, pinned?: ConfigText): Promise<LoadedConfig>;
  /** How the files that a call names stand now. With `copies`, each is copied too. */
  versions(footprint: Footprint, copies: boolean): Version[] | undefined;
  secrets(sources: SecretSources): Promise<SecretFinder>;
  shellEnv(): Promise<ShellEnv>;
  guardEnv(options: GuardEnvOptions): Promise<GuardEnv>;
  /** Whose the uncommitted files are. */
  ownership(store: Store, session: Session, now: number): Promise<Pick<SessionKnowledge, "isOwnWork" | "peersIn">>;
  project(root: string, config: Config["tests"]): Promise<Project>;
  /** Looks at the files while no lock is held. The function that it gives stores what was found, under the lock. */
  scan(store: Store, session: Session, options: Omit<ScanOptions, "env">): Promise<(latest: Session) => Scanned>;
}
