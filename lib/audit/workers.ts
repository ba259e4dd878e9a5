// Spreads sessions over a few processes of this program, which take a job and give an answer on each line.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { launcher } from "../base/launcher.ts";
import type { Env } from "../base/paths.ts";
import { writeAll } from "../base/stdio.ts";
import { type Job, sessionJudge } from "./judge_session.ts";

export const WORKER_VARIABLE = "HANDBACK_AUDIT_WORKER";

export interface Worker {
  judge(job: Job): Promise<string>;
  end(): void;
}

export function startWorker(env: Env): Worker {
  const [program, ...args] = launcher(env, []);
  const child = spawn(program!, [...args, "audit"], {
    env: { ...env, [WORKER_VARIABLE]: "1" },
    stdio: ["pipe", "pipe", "inherit"],
  });
  child.stdin.on("error", () => {});
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async judge(job) {
      child.stdin.write(`${JSON.stringify(job)}\n`);
      const { done, value } = await answers.next();
      if (done) throw new Error(`The process that read ${job.session.files[0]} has ended. Leave that file out.`);
      return value;
    },
    end: () => void child.stdin.end(),
  };
}

export async function work(env: Env): Promise<void> {
  const judge = await sessionJudge(env);
  for await (const line of createInterface({ input: process.stdin })) {
    // Some readers of lines also end one at these.
    writeAll(1, `${(await judge(JSON.parse(line))).replace(/[\u2028\u2029]/g, " ")}\n`);
  }
}
