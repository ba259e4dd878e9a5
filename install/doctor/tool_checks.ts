import { onPath } from "../../lib/base/on_path.ts";
import type { Env } from "../../lib/base/paths.ts";
import { runProgram } from "../../lib/base/run_program.ts";
import { fail, type Finding, ok, warn } from "../../lib/model/host_health.ts";
import { isOlder } from "../host_version.ts";

const TOOLS = [
  { name: "git", flag: "--version", oldest: "2.31", report: fail, risk: "It may run programs that a repo names." },
  { name: "tmux", flag: "-V", oldest: "3.2", report: warn, risk: "Alerts may not show in it." },
] as const;

/** The versions of git and tmux. Only git is missed where it is absent. */
export async function toolChecks(env: Env): Promise<Finding[]> {
  const findings = await Promise.all(TOOLS.map(async ({ name, flag, oldest, report, risk }) => {
    const [program] = onPath(name, env);
    if (!program) {
      const detail = "git is not on PATH, so only edit tools' changes are seen in a repo, and the guard asks more.";
      return name === "git" ? [warn(name, detail, "Install git.")] : [];
    }
    const version = /\d+\.\d+(?:\.\d+|[a-z])?/.exec((await runProgram(program, [flag], env)).stdout)?.[0];
    if (!version) return [warn(name, `${program} did not print a version.`, `Check that \`${name} ${flag}\` works.`)];
    const tooOld = `${name} ${version} is older than ${oldest}, the oldest that handback works with. ${risk}`;
    return [isOlder(version, oldest) ? report(name, tooOld, `Upgrade ${name}.`) : ok(name, `${name} ${version}.`)];
  }));
  return findings.flat();
}
