import { hosts } from "../../../adapters/hosts.ts";
import { type Check, fail, type Finding } from "../../model/host_health.ts";
import { checkHost, faultChecks, type History } from "../../../install/doctor/host_checks.ts";
import { sendTestAlert } from "../../../install/doctor/alert_check.ts";
import { checkOwn } from "../../../install/doctor/own_checks.ts";
import { editFlags, loadHosts } from "../edit_hosts.ts";
import { isPresent } from "../../../install/target.ts";
import { hookFaults } from "../../app/hook_faults.ts";
import { here } from "../client.ts";
import { messageOf } from "../../base/errors.ts";
import { projectRoot } from "../../base/project_root.ts";
import { oneLine } from "../../base/printable.ts";
import { count } from "../../base/wording.ts";
import { type Arguments, type Command, type ExitCode, jsonFlag } from "../command.ts";
import { paint, print, printJson, type Style } from "../output.ts";

const STYLES: Record<Finding["status"], Style> = { ok: "green", warn: "yellow", fail: "red" };

export const command: Command = {
  maxOperands: 0,
  about: "Proves that the hooks run and are trusted, and gives the fix for whatever does not. It changes no setting, " +
    "and grants no trust. Exits 1 if a check fails.",
  flags: {
    host: editFlags.host!,
    "test-alert": { help: "Also send an alert, to see that it arrives" },
    json: jsonFlag,
  },
  examples: [["handback doctor", "check every host found"], ["handback doctor --json", "the same, for a script"]],
  async run(args): Promise<ExitCode> {
    const checks = await examine(args);
    const failed = checks.filter(({ status }) => status === "fail").length;
    if (args.has("json")) printJson({ ok: failed === 0, checks });
    else describe(checks, failed);
    return failed === 0 ? 0 : 1;
  },
};

async function examine(args: Arguments): Promise<Check[]> {
  const { env } = process;
  const [root, now] = [projectRoot("."), Date.now()];
  const chosen = args.has("host")
    ? await loadHosts(args.values("host"))
    : (await loadHosts()).filter(([, host]) => isPresent(host, env));
  const { findings, sessions } = await checkOwn(root, env, now);
  const history: History = { sessions, faults: await here(hookFaults, {}), now };
  const own = [...findings, ...faultChecks((host) => !Object.hasOwn(hosts, host), history)];
  if (args.has("test-alert")) own.push(await sendTestAlert(root, env));
  if (chosen.length === 0) {
    own.push(
      fail("host", "No host was found.", `Install one of ${Object.keys(hosts).join(", ")}, then run: handback install`),
    );
  }

  const checks = own.map((finding): Check => ({ host: "handback", ...finding }));
  for (const named of chosen) {
    const found = await checkHost(named, root, env, history).catch((error) => [
      fail("host", `It could not be checked: ${messageOf(error)}`, "Mend what that names, and run this again."),
    ]);
    checks.push(...found.map((finding) => ({ host: named[0], ...finding })));
  }
  return checks;
}

function describe(checks: Check[], failed: number): void {
  checks.forEach(({ host, name, status, detail, fix }, index) => {
    if (host !== checks[index - 1]?.host) print(paint("bold", host));
    print(`  ${paint(STYLES[status], status.padEnd(4))}  ${name.padEnd(11)}  ${oneLine(detail, 1000)}`);
    if (fix) print(`${" ".repeat(21)}${paint("bold", "Fix:")} ${oneLine(fix, 1000)}`);
  });
  print(`\n${count(failed, "failure")}, ${count(checks.filter(({ status }) => status === "warn").length, "warning")}.`);
}
