import * as v from "valibot";
import { hosts, loadAdapters } from "../../adapters/hosts.ts";
import { examine } from "../engine/examine.ts";
import { localFiles } from "../engine/local_files.ts";
import type { GuardFinding } from "../features/guard/rule.ts";
import { lineThatCounts } from "../features/proof/plan.ts";
import { explainProof, type Proof, type TestRun } from "../features/proof/runs/recognise.ts";
import { type EventOf, markOf } from "../model/event.ts";
import { storelessOperation } from "./operation.ts";
import { internal, Text, Texts } from "./schemas.ts";

/** Judges a command as the hook does for an agent that has done nothing yet. It runs nothing. */
export const explain = storelessOperation({
  name: "explain",
  input: v.object({
    command: Text,
    cwd: Text,
    shell: v.optional(v.picklist(["bash", "powershell"]), "bash"),
    /** Whose scratch folders are open. With none, every host's are. */
    host: v.optional(v.picklist(Object.keys(hosts))),
  }),
  output: v.object({
    guard: v.object({
      verdict: v.picklist(["stop", "pass"]),
      mode: Text,
      findings: v.array(internal<GuardFinding>()),
      unread: v.optional(Text),
    }),
    tests: internal<Proof & Partial<TestRun> & { bySummary?: boolean }>(),
    /** For a test run whose status does not count: one whose status would. */
    instead: v.optional(Text),
    warnings: Texts,
  }),
  caller: "anyone",
  async run({ env }, { command, cwd, shell, host }) {
    const adapters = await loadAdapters();
    const names = host ? [host] : Object.keys(hosts);
    const files = localFiles(env, () => names.flatMap((name) => adapters(name)!.scratchDirs(env)));
    const tool = { kind: "shell", command, dialect: shell } as const;
    const call = { id: "", name: shell, tool, mark: markOf(shell, tool) };
    const event: EventOf<"tool-start"> = { kind: "tool-start", name: "explain", sessionId: "", cwd, call };
    const [root, internalErrors] = [files.projectRoot(cwd), new Set<string>()];
    const loaded = await files.config(root);
    const { guarded, script, run } = await examine({ event, files, internalErrors }, root, loaded);
    const { guard: { mode }, tests: { commands } } = loaded.config;
    const findings = guarded?.harms() ?? [];
    const verdict = findings.length > 0 && mode !== "observe" ? "stop" as const : "pass" as const;
    return {
      guard: { verdict, mode, findings, unread: script!.problem },
      tests: run ? describeRun(run) : explainProof(script!, await files.shellEnv(), commands),
      instead: run && !run.proves ? lineThatCounts(run, command) : undefined,
      warnings: [...loaded.warnings, ...internalErrors],
    };
  },
});

function describeRun({ proves, why, partial, dirs, writesBefore, writesAfter, rerun, view }: TestRun) {
  const bySummary = view.keeps !== "some" && !view.quotes && !view.elsewhere;
  return { proves, why, partial, dirs, writesBefore, writesAfter, rerun, bySummary };
}
