import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { parse } from "smol-toml";
import * as v from "valibot";
import {
  fail,
  type Finding,
  type HostHealth,
  ok,
  type Registration,
  type Site,
  warn,
} from "../../lib/model/host_health.ts";
import type { FoundHook } from "../../lib/model/host_settings.ts";
import { messageOf } from "../../lib/base/errors.ts";
import { realPath } from "../../lib/base/project_root.ts";
import { readText } from "../../lib/base/read_text.ts";
import { sha256 } from "../../lib/base/sha256.ts";
import { count } from "../../lib/base/wording.ts";
import { mainTreeOf } from "../../lib/git/worktrees.ts";
import { lenient, optionalText } from "../common/payload.ts";
import { type ListedHook, listHooks } from "./app_server.ts";
import { userDir } from "./paths.ts";

const onOff = lenient(v.boolean());
const configSchema = v.object({
  features: lenient(v.object({ hooks: onOff, codex_hooks: onOff, plugins: onOff })),
  projects: lenient(v.record(v.string(), v.object({ trust_level: optionalText }))),
  plugins: lenient(v.record(v.string(), v.object({ enabled: onOff }))),
  hooks: lenient(v.object({ state: v.record(v.string(), v.object({ trusted_hash: optionalText, enabled: onOff })) })),
});
type CodexConfig = v.InferOutput<typeof configSchema>;

const MAX_CONFIG_BYTES = 4 * 1024 * 1024;
const TRUST_THEM = "Open Codex, type /hooks and trust the handback hooks.";

export const health: HostHealth = {
  sampleEvent: (session_id, cwd) => ({ session_id, cwd, hook_event_name: "SessionStart", source: "startup" }),
  plugin(site) {
    const config = readConfig(site);
    const plugins = typeof config === "string" || config.features?.plugins === false
      ? []
      : Object.entries(config.plugins ?? {});
    return plugins.some(([name, { enabled }]) => name.startsWith("handback@") && enabled !== false)
      ? configFile(site)
      : undefined;
  },
  obstacles,
};

async function obstacles(site: Site): Promise<Finding[]> {
  const { program, root, env, registrations } = site;
  const file = configFile(site);
  const config = readConfig(site);
  if (typeof config === "string") return [fail("enabled", `${file} cannot be read: ${config}`, `Mend ${file}.`)];
  if ((config.features?.hooks ?? config.features?.codex_hooks) === false) {
    return [fail("enabled", `${file} switches hooks off.`, `Remove that line under [features] in ${file}.`)];
  }

  const asked = program ? await listHooks(program, root, env, health.plugin!(site) !== undefined) : undefined;
  const ours =
    asked?.filter(({ command = "" }) =>
      command === "handback hook codex" || registrations.some(({ target }) => target.isOurs(command))
    ) ??
      fromConfig(site, config);
  const project = registrations.find(({ scope }) => scope === "project");
  if (project && !existsSync(fileRead(project, root))) {
    const detail = `In a linked worktree, Codex reads only ${fileRead(project, root)}, which is missing.`;
    return [fail("trust", detail, `In ${mainTreeOf(root)}, run: handback install --host codex --scope project`)];
  }
  if (project && !ours.some(({ key }) => key.startsWith(fileRead(project, root)))) {
    return [
      fail(
        "trust",
        `Project not trusted: Codex ignores ${project.path}.`,
        `Open Codex in ${root} and trust the project. Then trust the hooks in /hooks.`,
      ),
    ];
  }
  if (asked && ours.length === 0) {
    return [
      fail(
        "enabled",
        "Codex lists none of handback's hooks.",
        "Open Codex and type /hooks: it shows the policy or the error that is the cause.",
      ),
    ];
  }
  if (ours.length > 0) return [trustCheck(ours, asked ? "as Codex reports" : `by ${file}`)];
  return [
    warn("trust", "Only Codex can say whether it trusts a plugin's hooks, and it could not be asked.", TRUST_THEM),
  ];
}

function trustCheck(ours: ListedHook[], source: string): Finding {
  const share = (hooks: ListedHook[]): string => `${hooks.length} of ${count(ours.length, "hook")}, ${source}`;
  const changed = ours.filter(({ trustStatus }) => trustStatus === "modified");
  const untrusted = ours.filter(({ trustStatus }) => !["trusted", "managed"].includes(trustStatus));
  const disabled = ours.filter(({ enabled }) => !enabled);
  if (changed.length > 0) {
    return fail("trust", `Changed since trusted: ${share(changed)}. Codex skips them.`, TRUST_THEM);
  }
  if (untrusted.length > 0) return fail("trust", `Untrusted: ${share(untrusted)}. Codex skips them.`, TRUST_THEM);
  if (disabled.length > 0) {
    return fail("trust", `Switched off: ${share(disabled)}.`, "Open Codex, type /hooks and switch them on.");
  }
  return ok("trust", `Trusted: ${share(ours)}.`);
}

/** For a Codex that cannot be asked, such as one inside an editor: the same verdict, from what it stores. */
function fromConfig({ registrations, root }: Site, config: CodexConfig): ListedHook[] {
  const trustsProject = Object.entries(config.projects ?? {}).some(([dir, { trust_level }]) =>
    [root, mainTreeOf(root)].includes(realPath(dir)) && trust_level === "trusted"
  );
  return registrations.filter(({ scope }) => scope === "user" || trustsProject).flatMap((registration) =>
    registration.target.ours.map((hook): ListedHook => {
      const event = hook.event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
      const key = `${fileRead(registration, root)}:${event}:${hook.path[2]}:${hook.path[4]}`;
      const { trusted_hash: trusted, enabled = true } = config.hooks?.state[key] ?? {};
      return {
        key,
        command: hook.command,
        enabled,
        trustStatus: !trusted ? "untrusted" : trusted === hashOf(event, hook) ? "trusted" : "modified",
      };
    })
  );
}

/** In a linked worktree, Codex takes a project's hooks and their trust from the main checkout. */
function fileRead({ scope, path }: Registration, root: string): string {
  return scope === "user" ? path : join(mainTreeOf(root), relative(root, path));
}

function hashOf(event: string, { command, fields }: FoundHook): string {
  const entry = { async: fields.async ?? false, command, timeout: fields.timeout ?? 600, type: "command" };
  return `sha256:${sha256(JSON.stringify({ event_name: event, hooks: [entry] }))}`;
}

function configFile({ env }: Site): string {
  return join(userDir(env), "config.toml");
}

/** The config, or why it cannot be read. */
function readConfig(site: Site): CodexConfig | string {
  try {
    return v.parse(configSchema, parse(readText(configFile(site), MAX_CONFIG_BYTES) ?? ""));
  } catch (error) {
    return messageOf(error);
  }
}
