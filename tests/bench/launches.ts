// How handback and the peers are started for one event.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Agent } from "../support/agent.ts";
import { findProgram, launcher, type Sandbox } from "../support/sandbox.ts";
import type { Contender, Launch, Outcome } from "./scenario.ts";

export function launchFor(agent: Agent, argv: string[], event: string, fields: object): Launch {
  return {
    argv,
    input: JSON.stringify(agent.payload(event, fields)),
    cwd: agent.cwd,
    env: { ...agent.sandbox.env, ...agent.env, PATH: process.env.PATH, CLAUDE_PROJECT_DIR: agent.cwd },
  };
}

export function hookLaunch(agent: Agent, event: string, fields: object): Launch {
  return launchFor(agent, [...launcher, "hook", agent.host], event, fields);
}

/** A hook that fails also replies `{}`, and quickly, so the fault log is checked too. */
export function assertLetThrough(sandbox: Sandbox, { stdout }: Outcome): void {
  assert.deepEqual(JSON.parse(stdout), {});
  const faults = join(sandbox.state, "faults.jsonl");
  if (existsSync(faults)) assert.fail(`The hook recorded a fault: ${readFileSync(faults, "utf8")}`);
}

/** Made-up settings, so that each hook has secrets to look for. Returns one of them. */
export function writeEnvFile(sandbox: Sandbox): string {
  const values = Array.from({ length: 5 }, () => crypto.randomUUID().replaceAll("-", ""));
  sandbox.write(".env", `PORT=3000\n${values.map((value, n) => `SERVICE${n}_TOKEN=${value}\n`).join("")}`);
  return values[0];
}

export interface Peer {
  file: string;
  /** The interpreter, then the other programs that it needs. */
  needs: string[];
}

/** The contenders that `make` builds from the peer's command line, or none if the peer cannot run here. */
export function withPeer<T = Contender>(dir: string | undefined, peer: Peer, make: (argv: string[]) => T[]): T[] {
  if (!dir) return [];
  const script = join(dir, peer.file);
  const missing = existsSync(script) ? peer.needs.find((name) => !findProgram(name)) : script;
  if (!missing) return make([findProgram(peer.needs[0]), script]);
  console.log(`${peer.file} is left out: ${missing} is missing.`);
  return [];
}
