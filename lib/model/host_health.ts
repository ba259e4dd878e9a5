import type { Env } from "../base/paths.ts";
import type { Scope, Target } from "./host_settings.ts";

export interface Finding {
  name: string;
  status: "ok" | "warn" | "fail";
  detail: string;
  /** Empty when the status is `ok`. */
  fix: string;
}

export interface Check extends Finding {
  /** `handback` for what belongs to no host. */
  host: string;
}

/** One of a host's settings files. */
export interface Registration {
  scope: Scope;
  path: string;
  target: Target;
}

export interface Site {
  env: Env;
  /** The project root. */
  root: string;
  /** The host's program, where it is on PATH. */
  program: string | undefined;
  /** The files that hold hooks of ours. */
  registrations: Registration[];
}

/** What only a host's adapter can tell the doctor. */
export interface HostHealth {
  /** A payload that starts a session. */
  sampleEvent(sessionId: string, cwd: string): object;
  /** Where our plugin is switched on, if it is. */
  plugin?(site: Site): string | undefined;
  /** Whatever keeps the host from running hooks that are in its settings: a switch, a policy, trust. */
  obstacles(site: Site): Finding[] | Promise<Finding[]>;
}

export function ok(name: string, detail: string): Finding {
  return { name, status: "ok", detail, fix: "" };
}

export function warn(name: string, detail: string, fix: string): Finding {
  return { name, status: "warn", detail, fix };
}

export function fail(name: string, detail: string, fix: string): Finding {
  return { name, status: "fail", detail, fix };
}
