import { wait, type Waited } from "../../app/verdict/wait.ts";
import { oneLine } from "../../base/printable.ts";
import { ABOUT_SESSION, type Command, type ExitCode, jsonFlag, turnIn, UsageError } from "../command.ts";
import { locate } from "../machines/locate.ts";
import { paint, print, printJson } from "../output.ts";
import { describeProblems } from "../problem_view.ts";

/** One call stays within the time that another machine has to answer. */
const SLICE_MS = 20_000;

export const command: Command = {
  operands: "SESSION",
  maxOperands: 1,
  about: "Waits for the end of an agent's turn, and judges it: clean, faulty, needs-input, gone or timeout.\n" +
    `Exits 0 only for clean. Agents may run it.\n${ABOUT_SESSION}`,
  flags: {
    turn: { help: "This turn, which need not have begun. Default: the latest", value: "N" },
    timeout: { help: "Give up after this long. Default: never", value: "SECONDS" },
    json: jsonFlag,
  },
  examples: [
    ["handback wait shop && git push", "push once the agent has ended clean"],
    ["handback wait shop --timeout 600 --json", "for a script that runs agents"],
  ],
  async run(args): Promise<ExitCode> {
    const [name, seconds] = [args.positionals[0], args.value("timeout")];
    if (!name) throw new UsageError("wait needs a SESSION. `handback board` lists them.");
    if (seconds !== undefined && !/^\d+(?:\.\d+)?$/.test(seconds)) {
      throw new UsageError(`--timeout needs a number of seconds, not "${oneLine(seconds, 40)}".`);
    }
    const deadline = performance.now() + Number(seconds ?? Infinity) * 1000;
    const { call, session } = await locate(name);
    let waited: Waited | undefined;
    do {
      waited = await call(wait, {
        session: waited ? { host: waited.host, id: waited.session } : session,
        turn: waited?.turn ?? turnIn(args),
        timeoutMs: Math.max(0, Math.min(SLICE_MS, deadline - performance.now())),
      });
    } while (waited.outcome === "timeout" && performance.now() < deadline);

    const { outcome, host, turn, tests, problems } = waited;
    const which = oneLine(`${host} ${waited.session}`);
    const heading = `${paint(outcome === "clean" ? "green" : "red", outcome)}: ${which}, turn ${turn}, tests ${tests}`;
    if (args.has("json")) printJson(waited);
    else print([heading, ...describeProblems(problems)].join("\n"));
    return outcome === "clean" ? 0 : 1;
  },
};
