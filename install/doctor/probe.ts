import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStore } from "../../lib/store/store.ts";
import { recentInternalErrors } from "../../lib/store/internal_errors.ts";
import { findSession } from "../../lib/store/sessions.ts";
import { version } from "../../lib/base/version.ts";
import { oneLine } from "../../lib/base/printable.ts";
import { fail, type Finding, type HostHealth, ok, type Site, warn } from "../../lib/model/host_health.ts";
import { PROJECT_FLAG } from "../team_command.ts";
import { hookShell, runProgram } from "../../lib/base/run_program.ts";

/** PowerShell alone takes a good part of a second to start. */
const SLOW_MS: number = process.platform === "win32" ? 3000 : 1000;
const SESSION = "doctor-probe";

/** Runs a registered command as the host would. Its state goes to a temp folder, so the board and log stay clean. */
export async function probe(
  name: string,
  command: string,
  health: HostHealth,
  { env, root }: Site,
  fix: string,
): Promise<Finding[]> {
  const [shell, ...flags] = hookShell(env) ?? [];
  if (!shell) {
    return [warn("runs", "There is no PowerShell on PATH to try the hook with.", "Put powershell.exe on PATH.")];
  }
  const state = mkdtempSync(join(tmpdir(), "handback-doctor-"));
  try {
    const clean = { ...env, HANDBACK_STATE_DIR: state, HANDBACK_DISABLE: "notify" };
    const started = performance.now();
    const { stdout, stderr, failure } = await runProgram(shell, [...flags, command], clean, {
      cwd: root,
      input: JSON.stringify(health.sampleEvent(SESSION, root)),
    });
    const ms = Math.round(performance.now() - started);
    const cause = failure
      ? [failure, oneLine(stderr)].filter(Boolean).join(": ")
      : replyProblem(stdout || stderr, name, state);
    if (cause) return [fail("runs", `\`${command}\` did not work: ${cause}`, fix)];

    const askVersion = command.includes(PROJECT_FLAG)
      ? "handback --version"
      : command.replace(/ hook \w+(?:;.*)?$/, " --version");
    const theirs = (await runProgram(shell, [...flags, askVersion], clean)).stdout.trim();
    return [
      ms < SLOW_MS ? ok("runs", `A sample event took ${ms} ms, on a new store, through ${shell}.`) : warn(
        "runs",
        `A sample event took ${ms} ms.`,
        "Keep the binary on a local disk, and out of on-access virus scans.",
      ),
      ...theirs === `handback ${version}`
        ? []
        : [warn("binary", `The hooks run ${oneLine(theirs, 40)}, and this is ${version}.`, fix)],
    ];
  } finally {
    rmSync(state, { recursive: true, force: true, maxRetries: 3 });
  }
}

function replyProblem(stdout: string, host: string, state: string): string | undefined {
  try {
    JSON.parse(stdout);
  } catch {
    return `it printed "${oneLine(stdout, 80)}", which is not JSON`;
  }
  const store = openStore(state);
  const recorded = findSession(store, host, SESSION);
  store.close();
  return recorded ? undefined : recentInternalErrors(state, Date.now())[0]?.message ?? "it did not record the event";
}
