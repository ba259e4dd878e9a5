import { existsSync, mkdirSync, readdirSync, rmSync, statfsSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { statOf } from "../../lib/base/disk.ts";
import type { Config } from "../../lib/config/config.ts";
import { contentsDir } from "../../lib/store/contents.ts";
import { keptDir, sizesUnder } from "../../lib/store/kept.ts";
import { disabledParts } from "../../lib/config/disabled.ts";
import { loadConfig } from "../../lib/config/load.ts";
import { isUnused, storedLines } from "../../lib/store/log/rows.ts";
import { verifyLines } from "../../lib/store/log/verify.ts";
import type { Session } from "../../lib/model/session.ts";
import { allSessions } from "../../lib/store/sessions.ts";
import { isCorruption, openStore, type Store, storeFile } from "../../lib/store/store.ts";
import { codeOf, messageOf } from "../../lib/base/errors.ts";
import { realPath } from "../../lib/base/project_root.ts";
import { runSync } from "../../lib/base/run_sync.ts";
import { type Env, stateDir } from "../../lib/base/paths.ts";
import { age, count } from "../../lib/base/wording.ts";
import { fail, type Finding, ok, warn } from "../../lib/model/host_health.ts";
import { toolChecks } from "./tool_checks.ts";

const MIN_FREE_BYTES = 1024 * 1024;
const CLOCK_SLACK_MS = 60_000;

/** The checks that belong to no host, and the sessions that the store holds. */
export async function checkOwn(
  root: string,
  env: Env,
  now: number,
): Promise<{ findings: Finding[]; sessions: Session[] }> {
  const dir = stateDir(env);
  const folder = folderCheck(dir);
  const { findings, sessions } = existsSync(storeFile(dir)) ? storeChecks(dir) : { findings: [], sessions: [] };
  const ahead = (sessions[0]?.updatedAt ?? 0) - now;
  return {
    sessions,
    findings: [
      ...await configChecks(root, env),
      folder,
      ...networkCheck(dir),
      ...findings,
      checkpointCheck(dir, (await loadConfig(root, env)).config.checkpoints),
      ...keptCheck(dir),
      ...ahead > CLOCK_SLACK_MS
        ? [
          warn(
            "clock",
            `The latest event is ${age(ahead)} in the future: the clock was set back.`,
            "Set the clock right.",
          ),
        ]
        : [],
      ...await toolChecks(env),
    ],
  };
}

async function configChecks(root: string, env: Env): Promise<Finding[]> {
  const { config, warnings } = await loadConfig(root, env);
  const disabled = disabledParts(env);
  const modes = `report ${config.report.mode}, tests ${config.tests.mode}, guard ${config.guard.mode}`;
  return [
    ...warnings.length > 0
      ? warnings.map((text) => fail("config", text, "Mend it; `handback config` shows what applies."))
      : [ok("config", `${modes}.`)],
    ...disabled.length > 0
      ? [
        (disabled === "all" ? fail : warn)(
          "enabled",
          `HANDBACK_DISABLE=${env.HANDBACK_DISABLE} is set here.`,
          "Unset HANDBACK_DISABLE before you start an agent.",
        ),
      ]
      : [],
  ];
}

function checkpointCheck(dir: string, { enabled, maxStoreMB, days }: Config["checkpoints"]): Finding {
  const folder = contentsDir(dir);
  if (statOf(folder) && !statOf(folder)!.isDirectory()) {
    return fail("checkpoints", `${folder} is no folder, so no file can be saved.`, "Remove it.");
  }
  const sizes = sizesUnder(folder);
  const taken = `${count(sizes.length, "saved file")} in ${folder}: ${megabytes(sizes)} MB of ${maxStoreMB} MB`;
  return ok(
    "checkpoints",
    enabled ? `${taken}, kept for ${count(days, "day")}.` : `Off, so no turn can be undone. ${taken}.`,
  );
}

function keptCheck(dir: string): Finding[] {
  const sizes = sizesUnder(keptDir(dir));
  const taken = `${count(sizes.length, "file")} that undo displaced in ${keptDir(dir)}: ${megabytes(sizes)} MB`;
  return sizes.length > 0 ? [ok("kept", `${taken}, kept until you delete them.`)] : [];
}

function megabytes(sizes: number[]): string {
  return (sizes.reduce((sum, size) => sum + size, 0) / 1024 / 1024).toFixed(1);
}

function folderCheck(dir: string): Finding {
  const elsewhere = "or set HANDBACK_STATE_DIR to another folder.";
  const file = join(dir, `doctor-${process.pid}`);
  try {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    writeFileSync(file, "x");
    const { bavail, bsize } = statfsSync(dir);
    if (bavail * bsize < MIN_FREE_BYTES) {
      return fail("state", `The disk that holds ${dir} is full.`, `Free some space, ${elsewhere}`);
    }
    // The mode counts for root too, whose hooks may run as another user.
    const locked = [dir, storeFile(dir)].find((path) => existsSync(path) && !(statSync(path).mode & 0o200));
    return locked
      ? fail("state", `${locked} is read-only.`, `Run \`chmod u+w\` on it, ${elsewhere}`)
      : ok("state", `${dir} is writable.`);
  } catch (error) {
    const fix = codeOf(error) === "ENOSPC"
      ? "The disk is full. Free some space"
      : `Make ${existsSync(dir) ? dir : dirname(dir)} a folder that you can write to`;
    return fail("state", `Nothing can be written in ${dir}: ${messageOf(error)}`, `${fix}, ${elsewhere}`);
  } finally {
    if (existsSync(file)) rmSync(file);
  }
}

/** SQLite's log needs shared memory, and the journal needs appends that do not mix. A network disk gives neither. */
function networkCheck(dir: string): Finding[] {
  const source = process.platform === "win32"
    ? realPath(dir)
    : runSync("/bin/df", ["-P", dir], { env: {}, timeoutMs: 5000 }).output?.toString().split("\n")[1]?.split(" ")[0] ??
      "";
  return !/^(?:[\\/]{2}|[^\\/]{2,}:(?:\/|$))/.test(source) ? [] : [
    fail(
      "network",
      `${dir} is on a network disk (${source}), where the store can be damaged.`,
      "Set HANDBACK_STATE_DIR to a folder on a local disk, in your shell's profile, and move this one there.",
    ),
  ];
}

function storeChecks(dir: string): { findings: Finding[]; sessions: Session[] } {
  let store: Store | undefined;
  try {
    store = openStore(dir);
    const [damage] = Object.values(store.get<object>("PRAGMA quick_check(1)")!);
    if (damage !== "ok") throw new Error(`database disk image is malformed (${damage})`);
    store.transaction(() => {});
    const sessions = allSessions(store);
    const aside = readdirSync(dir).filter((name) => /\.corrupt-\d+-\d+$/.test(name));
    const logIsSound = isUnused(store) || verifyLines(storedLines(store)).ok;
    return {
      sessions,
      findings: [
        aside.length > 0
          ? warn(
            "store",
            `A corrupt store was set aside as ${join(dir, aside.at(-1)!)}.`,
            "Delete it when you no longer need it.",
          )
          : ok("store", `Sound, with ${count(sessions.length, "session")}.`),
        logIsSound
          ? ok("log", "It verifies.")
          : fail("log", "The signed log does not verify.", "`handback log verify` names the first bad entry."),
      ],
    };
  } catch (error) {
    const fix = isCorruption(error)
      ? `Rename ${storeFile(dir)}, and the next event starts a new one.`
      : /locked/.test(messageOf(error))
      ? `Another process holds its lock. End that one; \`fuser ${storeFile(dir)}\` finds it.`
      : `Mend what it names, or set HANDBACK_STATE_DIR to another folder.`;
    return { sessions: [], findings: [fail("store", `${storeFile(dir)}: ${messageOf(error)}`, fix)] };
  } finally {
    store?.close();
  }
}
