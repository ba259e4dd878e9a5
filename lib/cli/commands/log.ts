import { existsSync } from "node:fs";
import { exportLog, logKey, parsePublicKey, recentLog, verifyLog } from "../../app/log.ts";
import { codeOf, messageOf } from "../../base/errors.ts";
import { oneLine } from "../../base/printable.ts";
import { count } from "../../base/wording.ts";
import { here } from "../client.ts";
import { type Arguments, type Command, type ExitCode, jsonFlag, UsageError } from "../command.ts";
import { readFileInput } from "../input.ts";
import { describeEntries, describeVerification } from "../log_view.ts";
import { print, printError, printJson } from "../output.ts";
import { exportedLines, pipedLines } from "../read_export.ts";

const DEFAULT_LIMIT = 30;
const LINES_PER_WRITE = 500;
const MAX_KEY_FILE_BYTES = 1024 * 1024;

const actions: Record<string, (args: Arguments) => Promise<ExitCode>> = { export: printAll, verify, key: printKey };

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

async function showRecent(args: Arguments): Promise<ExitCode> {
  const limit = Number(args.value("limit") ?? DEFAULT_LIMIT);
  if (!Number.isSafeInteger(limit) || limit < 1) throw new UsageError("--limit needs a whole number above 0.");
  const { entries, unreadable, shortIds } = await here(recentLog, { limit });
  if (args.has("json")) printJson(entries);
  else if (entries.length + unreadable > 0) print(describeEntries(entries, shortIds).join("\n"));
  else print("The log is empty. It fills as agents run tests and end their turns.");
  if (unreadable === 0) return 0;
  const some = count(unreadable, "entry", "entries");
  printError(`handback: ${some} could not be read. \`handback log verify\` names the first.`);
  return 1;
}

async function printAll(): Promise<ExitCode> {
  const batch: string[] = [];
  const write = (line: string): void => {
    if (batch.length === LINES_PER_WRITE) print(batch.splice(0).join("\n"));
    batch.push(line);
  };
  await here(exportLog, { write });
  print(batch.join("\n"));
  return 0;
}

async function printKey(args: Arguments): Promise<ExitCode> {
  const { key } = await here(logKey, {});
  if (args.has("json")) printJson({ key });
  else print(oneLine(key));
  return 0;
}

async function verify(args: Arguments): Promise<ExitCode> {
  const file = args.positionals[1];
  const key = args.has("key") ? givenKey(args.value("key")!) : undefined;
  const lines = file === undefined ? undefined : file === "-" ? (await pipedLines()).values() : linesOf(file);
  const result = await here(verifyLog, { lines, key });
  if (args.has("json")) printJson(result);
  else print(describeVerification(result, file !== undefined).join("\n"));
  return result.ok ? 0 : 1;
}

function* linesOf(file: string): Generator<string> {
  try {
    yield* exportedLines(file);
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
