// Real outputs of each runner, and the judgement of a line that printed one. Commands here are only parsed.
import * as fs from "node:fs";
import { judgeRun } from "../../lib/features/proof/output/judge.ts";
import { planOf, recogniseTestRun } from "../../lib/features/proof/plan.ts";
import { parseCommand } from "../../lib/shell/parse.ts";

const FOLDER = new URL("../fixtures/runners/", import.meta.url);
export const SAMPLES = fs.readdirSync(FOLDER).filter((name) => name.endsWith(".json"))
  .map((name) => ({ name, ...JSON.parse(fs.readFileSync(new URL(name, FOLDER), "utf8")) }));

export function judge(command, output, { exit = 0, files = {}, shell = "/bin/bash", ...more } = {}) {
  const env = {
    home: "/home/dev",
    variable: (name) => name === "SHELL" ? shell : undefined,
    exists: () => false,
    read: (path) => files[path.replaceAll("\\", "/").replace(/^.*\/project\//, "")],
    list: () => ["only.test.js"],
    gitTopLevel: () => "/project",
  };
  const run = recogniseTestRun(parseCommand(command, "bash", env, "/project"), env, []);
  return run && judgeRun(planOf(run, command), { status: exit ? "failed" : "ok", output, ...more });
}

export const linesOf = (output) => output.replace(/\n$/, "").split("\n");
