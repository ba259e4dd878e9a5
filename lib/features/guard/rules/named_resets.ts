// A project's own command, which we cannot see into, but whose name says that it resets a database.
import { basename } from "node:path";
import { type Call, texts } from "../../../shell/model.ts";
import { reachOf } from "../../../shell/reach.ts";
import { resolveScripts } from "../../../shell/resolve_scripts.ts";
import { atRiskUnder } from "../at_risk.ts";
import { fileEffectsOf } from "../file_effects.ts";
import { withContent } from "../file_harm.ts";
import type { GuardEnv } from "../guard_env.ts";
import { describeAtRisk } from "../loss.ts";
import type { Rule } from "../rule.ts";
import { isRehearsal } from "../table_rule.ts";
import { aimsAtTests } from "./throwaway.ts";

const INSTEAD = "run it on a copy, or in the test environment";
/** These take such a name for a file or a test, or have a rule of their own. */
const KNOWN = /^(?:touch|dropdb|createdb|pytest|jest|vitest|rails|rake|supabase|wp|sqlx|diesel|sequelize.*)$/;

export const namedResetRules: readonly Rule[] = [{
  id: "database.named-reset",
  programs: "*",
  check(call, { guardEnv }) {
    if (call.place !== "local" || call.wraps || !/db|database/i.test(call.source)) return undefined;
    const resets = isNamed(call, "reset|drop|wipe|nuke|recreate|destroy");
    const isForced = call.args.some(({ text }) => /^--(?:force|drop|reset|overwrite|fresh)$/.test(text));
    if (!resets && !(isForced && isNamed(call, "init|create|setup|seed"))) return undefined;
    const isOpaque = reachOf(call) === "unknown" && !KNOWN.test(call.program) &&
      fileEffectsOf({ ...call, redirects: [] }).length === 0;
    if (!isOpaque || isRehearsal(call) || aimsAtTests(call, guardEnv)) return undefined;
    const files = databaseFilesIn(guardEnv);
    if (files) return { loss: `the data in this project's database, such as ${files}`, instead: INSTEAD };
    // With no database in sight, a script that we can read is judged by what it runs.
    return resets && resolveScripts(call, guardEnv).length === 0
      ? { loss: "the data in the database that this project is set to use", instead: INSTEAD }
      : undefined;
  },
  examples: {
    stop: ["uv run shop reset-db", "shop db wipe --yes", "python scripts/reset_db.py"],
    pass: ["shop init-db", "shop reset-db --help", "cargo test reset_db", "cat reset_db.py", "rm reset_db.py"],
  },
}];

/** Whether the program, its script or its subcommand joins one of `verbs` to the word for a database. */
function isNamed({ program, args }: Call, verbs: string): boolean {
  const [first = "", ...rest] = texts(args);
  const isLaunched = first === "run" || /\.(?:py|[cm]?[jt]s|rb|php)$/.test(first);
  const [verb, noun] = [`(?:${verbs})`, "(?:db|database)"];
  const name = new RegExp(`^(?:${verb}[-_: ]?${noun}|${noun}[-_: ]?${verb})(?:\\.\\w+)?(?: |$)`, "i");
  return [[program], [basename(first), ...rest], isLaunched ? rest : []].some((words) => name.test(words.join(" ")));
}

function databaseFilesIn(guardEnv: GuardEnv): string {
  const files = atRiskUnder(guardEnv.root, guardEnv).filter(({ kind, swept }) => kind !== "history" && !swept)
    .flatMap((file) => withContent(file, guardEnv))
    .filter(({ path, base }) => /\.(?:sqlite3?|db|duckdb)$/.test(path) && !guardEnv.isOwnWork(path, base));
  return describeAtRisk(files, guardEnv);
}
