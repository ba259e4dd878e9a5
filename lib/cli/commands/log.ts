import { existsSync } from "node:fs";
import { describeEntries, describeVerification, type Trust } from "../../store/log/describe.ts";
import { ensureSigner, parsePublicKey, readSigner } from "../../store/log/key.ts";
import { isEntry, NOTHING, parseLine } from "../../store/log/line.ts";
import { exportedLines } from "../../store/log/read_export.ts";
import { isUnused, lastLines, storedLines } from "../../store/log/rows.ts";
import { sealLine, soundSeal } from "../../store/log/seal.ts";
import { shortIdsIn } from "../../store/short_ids.ts";
import { type Verification, verifyLines } from "../../store/log/verify.ts";
import { codeOf, messageOf } from "../../base/errors.ts";
import { stateDir } from "../../base/paths.ts";
import { oneLine } from "../../base/printable.ts";
import { count } from "../../base/wording.ts";
import { type Arguments, type Command, type ExitCode, jsonFlag, UsageError } from "../command.ts";
import { readFileInput } from "../input.ts";
import { print, printError, printJson } from "../output.ts";
import { withStore } from "../../app/open_store.ts";

const DEFAULT_LIMIT = 30;
const LINES_PER_WRITE = 500;
const MAX_KEY_FILE_BYTES = 1024 * 1024;

const actions: Record<string, (args: Arguments) => ExitCode> = { export: exportLog, verify, key: printKey };

export const command: Command = {
  operands: "[export | verify [FILE] | key]",
  maxOperands: 2,
  about:
    "Shows the latest entries of the signed log: test runs, verdicts, blocks, guard stops, grants, undos and answers.\n" +
    "`export` prints all of it as JSON Lines, and `key` prints the public key that signs it.\n" +
    "`verify` checks an export (`-` is stdin), or else this machine's log. It exits 1 and names the first bad entry.",
  flags: {
    limit: { help: `How many entries to show. Default: ${DEFAULT_LIMIT}`, value: "N" },
    key: { help: "For verify: the public key to trust, or a file that holds it", value: "PUBLIC" },
    json: jsonFlag,
  },
  examples: [
    ["handback log", "what happened lately"],
    ["handback log export > log.jsonl", "a copy for someone else"],
    ["handback log key > log.pub", "the key that they need"],
    ["handback log verify log.jsonl --key log.pub", "check the copy, on any machine"],
  ],
  run(args) {
    const [action, file] = args.positionals;
    if (action !== undefined && !Object.hasOwn(actions, action)) {
      throw new UsageError(`log has no action "${oneLine(action)}". Its actions: ${Object.keys(actions).join(", ")}.`);
    }
    if (action !== "verify" && file !== undefined) {
      throw new UsageError(`log ${action} takes no file. Redirect it: \`handback log ${action} > FILE\`.`);
    }
    if (action !== "verify" && args.has("key")) throw new UsageError("--key is only for `handback log verify`.");
    if (action !== undefined && args.has("limit")) throw new UsageError("--limit is only for plain `handback log`.");
    return action === undefined ? showRecent(args) : actions[action]!(args);
  },
};

function showRecent(args: Arguments): ExitCode {
  const limit = Number(args.value("limit") ?? DEFAULT_LIMIT);
  if (!Number.isSafeInteger(limit) || limit < 1) throw new UsageError("--limit needs a whole number above 0.");
  const lines = withStore((store) => lastLines(store, limit));
  const entries = lines.map(parseLine).filter(isEntry);
  if (args.has("json")) printJson(entries);
  else if (lines.length > 0) print(describeEntries(entries, withStore(shortIdsIn)).join("\n"));
  else print("The log is empty. It fills as agents run tests and end their turns.");
  if (entries.length === lines.length) return 0;
  const unreadable = count(lines.length - entries.length, "entry", "entries");
  printError(`handback: ${unreadable} could not be read. \`handback log verify\` names the first.`);
  return 1;
}

function exportLog(): ExitCode {
  withStore((store) => {
    // An empty file would look like an export that was cut off.
    if (isUnused(store)) return print(sealLine({ next: 1, prev: NOTHING }, NOTHING, ensureSigner(stateDir())));
    const batch: string[] = [];
    for (const line of storedLines(store)) {
      if (batch.length === LINES_PER_WRITE) print(batch.splice(0).join("\n"));
      batch.push(line);
    }
    print(batch.join("\n"));
  });
  return 0;
}

function printKey(args: Arguments): ExitCode {
  // Until the next entry brings a new key, a lost one is still the one that verifies an export.
  const key = readSigner(stateDir())?.publicKey ?? withStore(soundSeal)?.key ?? ensureSigner(stateDir()).publicKey;
  if (args.has("json")) printJson({ key });
  else print(oneLine(key));
  return 0;
}

function verify(args: Arguments): ExitCode {
  const file = args.positionals[1];
  const given = args.has("key") ? givenKey(args.value("key")!) : undefined;
  const key = given ?? (file === undefined ? readSigner(stateDir())?.publicKey : undefined);
  const trust: Trust = given ? "given" : key ? "machine" : "log";
  const result = file === undefined ? verifyStore(key) : verifyFile(file, key);
  if (args.has("json")) printJson({ ...result, trust });
  else print(describeVerification(result, trust, file !== undefined).join("\n"));
  return result.ok ? 0 : 1;
}

function verifyStore(key: string | undefined): Verification {
  const empty: Verification = { ok: true, entries: 0, pruned: 0, prunedIntact: true, keys: [] };
  return withStore((store) => isUnused(store) ? empty : verifyLines(storedLines(store), key));
}

function verifyFile(file: string, key: string | undefined): Verification {
  try {
    return verifyLines(exportedLines(file), key);
  } catch (error) {
    const cause = { ENOENT: "there is no such file", EISDIR: "it is a folder" }[codeOf(error) ?? ""];
    throw new UsageError(
      `Cannot read ${file}: ${cause ?? messageOf(error)}. Name a file from \`handback log export\`.`,
    );
  }
}

function givenKey(value: string): string {
  const key = parsePublicKey(value) ??
    (existsSync(value) ? parsePublicKey(readFileInput(value, "a public key", MAX_KEY_FILE_BYTES)) : undefined);
  if (key) return key;
  throw new UsageError("--key needs the 64 hex digits that `handback log key` prints, or a file that holds them.");
}
