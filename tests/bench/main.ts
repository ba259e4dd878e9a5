// Times the compiled hook beside an empty compiled program and other people's hook scripts.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { Sandbox } from "../support/sandbox.ts";
import { compileInto, gnuTime, measure, startSpawner } from "./measure.ts";
import { printFigures, printHardware, printTarget } from "./print.ts";
import { EMPTY, type Scenario } from "./scenario.ts";
import { audit } from "./scenarios/audit.ts";
import { board } from "./scenarios/board.ts";
import { checkpoints } from "./scenarios/checkpoints.ts";
import { growth } from "./scenarios/growth.ts";
import { guard } from "./scenarios/guard.ts";
import { history } from "./scenarios/history.ts";
import { output } from "./scenarios/output.ts";
import { realHost } from "./scenarios/real_host.ts";
import { repos } from "./scenarios/repo.ts";
import { secrets } from "./scenarios/secrets.ts";
import { serving } from "./scenarios/serve.ts";
import { stop } from "./scenarios/stop.ts";
import { toolCall } from "./scenarios/tool_call.ts";
import { turn } from "./scenarios/turn.ts";

const SCENARIOS: Scenario[] = [
  toolCall,
  realHost,
  guard,
  stop,
  ...repos,
  ...checkpoints,
  turn,
  growth,
  history,
  output,
  secrets,
  audit,
  board,
  ...serving,
];

function refuse(reason: string): never {
  const names = SCENARIOS.map(({ name }) => name).join("|");
  console.error(`${reason}\nUsage: deno task bench [PEERS_DIR] [--only ${names}] [--runs N]`);
  process.exit(2);
}

function readArguments() {
  try {
    const options = { only: { type: "string" }, runs: { type: "string", default: "40" } } as const;
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    if (positionals.length > 1) refuse("Give one folder of peers.");
    return { only: values.only, runs: Number(values.runs), peers: positionals[0] };
  } catch (error) {
    refuse(error.message);
  }
}

const { only, runs, peers } = readArguments();
const chosen = SCENARIOS.filter(({ name }) => only === undefined || name === only);
if (chosen.length === 0) refuse(`There is no scenario "${only}".`);
if (!Number.isInteger(runs) || runs < 1) refuse("--runs takes a whole number above 0.");
const peersDir = peers && resolve(process.env.INIT_CWD ?? ".", peers);
if (peersDir && !existsSync(peersDir)) refuse(`${peersDir} does not exist.`);

printHardware();
console.log(`${runs} interleaved runs each, after warm-ups. Ratios compare medians.`);
if (!peersDir) console.log("The peers are absent. Pass the folder that holds them to compare.");
if (!gnuTime) console.log("GNU time is missing, so memory is not measured.");

using tools = new Sandbox();
using spawner = startSpawner(tools.dir);
const emptyLaunch = { argv: [compileInto(tools.dir, "empty")], input: "{}", cwd: tools.project, env: tools.env };

for (const scenario of chosen) {
  console.log(`\n${scenario.name}: ${scenario.title}`);
  const reason = scenario.skipped?.();
  if (reason) {
    console.log(`  Skipped: ${reason}`);
    continue;
  }
  using sandbox = new Sandbox();
  const contenders = [{ name: EMPTY, prepare: () => emptyLaunch }, ...scenario.contenders(sandbox, peersDir)];
  const figures = await measure(spawner, contenders, Math.min(runs, scenario.runs ?? runs));
  printFigures(figures);
  for (const target of scenario.targets) printTarget(target, figures);
}
