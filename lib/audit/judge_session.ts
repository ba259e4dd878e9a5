// Judges one past session by itself.
import { resolve } from "node:path";
import { hosts } from "../../adapters/hosts.ts";
import { messageOf } from "../base/errors.ts";
import { fingerprint } from "../base/fingerprint.ts";
import type { Env } from "../base/paths.ts";
import type { Secret } from "../base/secret_values.ts";
import { isWithin } from "../base/within.ts";
import { loadConfig } from "../config/load.ts";
import { quoteWord } from "../shell/quote.ts";
import { memoryStore } from "../store/store.ts";
import { Destruction } from "./destruction.ts";
import { pastEngine, watchingOnly } from "./past_engine.ts";
import { PastSecrets } from "./past_secrets.ts";
import { pastShellEnv, pastView } from "./past_view.ts";
import { Replay } from "./replay.ts";
import { newStretch, type Skipped, type Stretch } from "./report.ts";
import { loadReaders, type PastSession, stepsOf } from "./sessions.ts";
import { ToldFiles } from "./told_files.ts";

export interface Job {
  session: PastSession;
  since: number;
  project?: string;
}

export interface Judged {
  root: string;
  resume: string;
  stretches: Stretch[];
  leaked: Secret[];
  skipped: Skipped[];
}

/** The function that it gives answers in JSON, which holds on to no part of a transcript's text. */
export async function sessionJudge(env: Env): Promise<(job: Job) => Promise<string>> {
  // No project's config: today's says nothing of that time.
  const loaded = watchingOnly(await loadConfig("", env, { stamp: "" }));
  const [store, readers] = [memoryStore(""), await loadReaders()];

  async function judge({ session, since, project }: Job, judged: Judged): Promise<void> {
    const { host, id, files } = session;
    const { adapter } = await hosts[host]!.adapter();
    const secrets = new PastSecrets(loaded.config.secrets.ignore);
    judged.leaked = secrets.found;
    let [replay, stretch] = [undefined as Replay | undefined, undefined as Stretch | undefined];
    for (const step of stepsOf(session, readers, judged.skipped)) {
      if (!replay) {
        if (!step.cwd) continue;
        const root = judged.root = step.cwd;
        if (project !== undefined && !isWithin(resolve(root), project)) return;
        judged.resume = `cd ${quoteWord(root)} && ${adapter.resumeCommand(id).map(quoteWord).join(" ")}`;
        const [told, destruction] = [new ToldFiles(root), new Destruction(root, pastShellEnv(root))];
        const view = await pastView(told, loaded, destruction.guardEnv, secrets);
        const engine = await pastEngine(host, id, adapter, view, store);
        replay = new Replay({ engine, told, destruction, secrets, hasSubagents: session.hasSubagents });
      }
      const text = step.kind === "prompt" || step.kind === "words" ? step.text : "";
      if (step.at >= since && (!stretch || text !== "")) {
        const mark = step.key && fingerprint(`${step.key} ${step.at} ${text.slice(0, 100)}`);
        judged.stretches.push(stretch = newStretch(mark));
      }
      // What came before `since` still decides what a later answer is held against.
      await replay.take({ ...step, stretch: stretch ?? newStretch() });
    }
    await replay?.end();
    for (const why of replay?.scene.engine.errors ?? []) judged.skipped.push({ file: files[0]!, why });
  }

  return async (job) => {
    const judged: Judged = { root: "", resume: "", stretches: [], leaked: [], skipped: [] };
    store.run("BEGIN");
    await judge(job, judged).catch((error) =>
      judged.skipped.push({ file: job.session.files[0]!, why: messageOf(error) })
    );
    store.run("ROLLBACK");
    return JSON.stringify(judged);
  };
}
