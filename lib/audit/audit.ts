// Judges the sessions that the hosts have kept. It only reads.
import { availableParallelism } from "node:os";
import type { Env } from "../base/paths.ts";
import { type Judged, sessionJudge } from "./judge_session.ts";
import type { Report, Skipped } from "./report.ts";
import { findSessions, loadReaders } from "./sessions.ts";
import { Tally } from "./tally.ts";
import { startWorker, type Worker } from "./workers.ts";

export { reportPage } from "./page.ts";
export { reportLines } from "./text.ts";
export { work, WORKER_VARIABLE } from "./workers.ts";

/** Each takes about 100 MB. */
const MAX_WORKERS = 3;
const BYTES_FOR_A_WORKER = 16 * 1024 * 1024;

export interface AuditOptions {
  /** With none, each host's own folders. */
  paths: string[];
  /** Only what happened since then counts. */
  since: number;
  host?: string;
  project?: string;
  env: Env;
  progress(share: number): void;
}

export async function audit({ paths, since, host, project, env, progress }: AuditOptions): Promise<Report> {
  const readers = await loadReaders();
  const isWanted = (name: string): boolean => host === undefined || name === host;
  const places = paths.length > 0
    ? paths
    : [...readers].flatMap(([name, one]) => isWanted(name) ? one.places(env) : []);
  const skipped: Skipped[] = [];
  const sessions = findSessions(readers, places, since, skipped).filter((one) => isWanted(one.host));

  const total = sessions.reduce((sum, { bytes }) => sum + bytes, 0);
  const count = Math.min(MAX_WORKERS, availableParallelism(), sessions.length, Math.floor(total / BYTES_FOR_A_WORKER));
  const workers: Worker[] = count > 1
    ? Array.from({ length: count }, () => startWorker(env))
    : [{ judge: await sessionJudge(env), end() {} }];

  const tally = new Tally(skipped);
  const early = new Map<number, Judged>();
  const jobs = sessions.entries();
  let [added, done] = [0, 0];
  await Promise.all(workers.map(async (worker) => {
    for (const [index, session] of jobs) {
      early.set(index, JSON.parse(await worker.judge({ session, since, project })));
      // In their order, so that a session gets its findings and its fork does not.
      for (; early.has(added); early.delete(added++)) tally.add(sessions[added]!, early.get(added)!);
      progress((done += session.bytes) / total);
    }
  })).finally(() => workers.forEach((worker) => worker.end()));
  return tally.report();
}
