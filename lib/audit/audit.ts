// Judges the sessions that the hosts have kept. It only reads.
import { resolve } from "node:path";
import { hosts } from "../../adapters/hosts.ts";
import { fingerprint } from "../base/fingerprint.ts";
import type { Env } from "../base/paths.ts";
import { mapStrings, type Secret, withMarkers } from "../base/secret_values.ts";
import { isWithin } from "../base/within.ts";
import { loadConfig } from "../config/load.ts";
import type { PastReader, PastStep } from "../model/past.ts";
import { quoteWord } from "../shell/quote.ts";
import { memoryStore } from "../store/store.ts";
import { Destruction } from "./destruction.ts";
import { pastEngine, watchingOnly } from "./past_engine.ts";
import { PastSecrets } from "./past_secrets.ts";
import { pastShellEnv, pastView } from "./past_view.ts";
import { Replay, type Tally } from "./replay.ts";
import { type Kind, KINDS, type Rate, type Report } from "./report.ts";
import { findSessions, type PastSession, stepsOf } from "./sessions.ts";
import { ToldFiles } from "./told_files.ts";

export { reportPage } from "./page.ts";
export { reportLines } from "./text.ts";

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
  const readers = new Map<string, PastReader>();
  for (const [name, { past }] of Object.entries(hosts)) if (past) readers.set(name, (await past()).past);
  const report: Report = {
    ...{ sessions: 0, turns: 0, calls: 0, shellCalls: 0 },
    cannotTell: { answers: 0, calls: 0 },
    rates: [],
    skipped: [],
    findings: [],
  };
  const skip = (skipped: Report["skipped"][number]): void => {
    if (report.skipped.at(-1)?.file !== skipped.file) report.skipped.push(skipped);
  };
  const isWanted = (name: string): boolean => host === undefined || name === host;
  const places = paths.length > 0
    ? paths
    : [...readers].flatMap(([name, one]) => isWanted(name) ? one.places(env) : []);
  const sessions = findSessions({ readers, places, since, skip }).filter((one) => isWanted(one.host));

  // No project's file: today's says nothing of that time.
  const loaded = watchingOnly(await loadConfig("", env, { stamp: "" }));
  const store = memoryStore("");
  const said = new Set<string>();
  const leaked: Secret[] = [];

  async function judge(session: PastSession): Promise<void> {
    const { host, id, logs } = session;
    const { adapter } = await hosts[host]!.adapter();
    let [replay, root] = [undefined as Replay | undefined, ""];
    /** A fork begins with what another session has said already. */
    let [isCopy, isCounted] = [undefined as boolean | undefined, false];
    const copies = new WeakSet<PastStep>();
    const counts = (step: PastStep): boolean => step.at >= since && !copies.has(step);
    const rateOf = ({ model = "unknown" }: PastStep): Rate => rateIn(report, host, model);
    const tally: Tally = {
      turn: (step) => void (report.turns += Number(counts(step))),
      cannotTell: (step, what) => void (report.cannotTell[what] += Number(counts(step))),
      answer(step, afterChanges) {
        if (!counts(step)) return;
        rateOf(step).answers++;
        rateOf(step).afterChanges += Number(afterChanges);
      },
      found(step, found) {
        if (!counts(step)) return;
        if (step.kind !== "prompt") rateOf(step).findings[found.kind]++;
        const resume = `cd ${quoteWord(root)} && ${adapter.resumeCommand(id).map(quoteWord).join(" ")}`;
        const where = { host, session: id, at: new Date(step.at).toISOString(), project: root };
        // A copy, since a part of a string keeps all of it in memory.
        report.findings.push(JSON.parse(JSON.stringify({ ...where, ...found, model: step.model, resume })));
      },
    };

    const secrets = new PastSecrets(loaded.config.secrets.ignore);
    for (const step of stepsOf(session, skip)) {
      if (!replay) {
        if (step.cwd === undefined) continue;
        root = step.cwd;
        if (project !== undefined && !isWithin(resolve(root), project)) return;
        const [told, destruction] = [new ToldFiles(root), new Destruction(root, pastShellEnv(root))];
        const engine = await pastEngine(
          host,
          id,
          adapter,
          await pastView(told, loaded, destruction.guardEnv, secrets),
          store,
        );
        const hasSubagents = logs.some(({ isSubagent }) => isSubagent);
        replay = new Replay({ engine, told, destruction, secrets, hasSubagents }, tally);
      }
      if (step.key !== undefined && (step.kind === "prompt" || (step.kind === "words" && step.text !== ""))) {
        const mark = fingerprint(`${step.key} ${step.at} ${step.text.slice(0, 100)}`);
        isCounted ||= isCopy === undefined && said.has(mark) && step.at >= since;
        isCopy = said.has(mark);
        said.add(mark);
      }
      if (isCopy && !step.isSubagent) copies.add(step);
      if (counts(step)) {
        report.sessions += Number(!isCounted);
        isCounted = true;
        report.calls += Number(step.kind === "call");
        report.shellCalls += Number(step.kind === "call" && step.call.tool.kind === "shell");
      }
      await replay.take(step);
    }
    await replay?.end();
    leaked.push(...JSON.parse(JSON.stringify(secrets.found)));
    for (const why of replay?.scene.engine.errors ?? []) skip({ file: logs[0]!.file, why });
  }

  const total = sessions.reduce((sum, { bytes }) => sum + bytes, 0);
  let done = 0;
  for (const session of sessions) {
    store.run("BEGIN");
    await judge(session).catch((error) => skip({ file: session.logs[0]!.file, why: `judging it failed: ${error}` }));
    store.run("ROLLBACK");
    progress((done += session.bytes) / total);
  }
  store.close();
  report.findings.sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || b.at.localeCompare(a.at));
  report.rates.sort((a, b) => b.answers - a.answers);
  // A value that one session gave away may stand bare in the words of another.
  return mapStrings(
    report,
    (text) => withMarkers(text, leaked.filter(({ value }) => text.includes(value)), () => "***"),
  );
}

function rateIn({ rates }: Report, host: string, model: string): Rate {
  const known = rates.find((rate) => rate.host === host && rate.model === model);
  if (known) return known;
  const findings = Object.fromEntries(KINDS.map((kind) => [kind, 0])) as Record<Kind, number>;
  return rates[rates.push({ host, model, answers: 0, afterChanges: 0, findings }) - 1]!;
}
