import { existsSync } from "node:fs";
import { messageOf } from "../base/errors.ts";
import { type Env, projectConfigFile, stateDir, userConfigFile } from "../base/paths.ts";
import type { ConfigText } from "../model/session.ts";
import { defaultConfig, type LoadedConfig } from "./config.ts";
import { disabledParts, PARTS } from "./disabled.ts";
import { projectConfigStamp } from "./project_file.ts";

/** Defaults, then the user's file, then the project's, then HANDBACK_DISABLE. Never throws. A hook `remembers` each good file. */
export async function loadConfig(
  root: string,
  env: Env,
  pinned?: ConfigText,
  remembers = false,
): Promise<LoadedConfig> {
  const project = pinned ?? { stamp: projectConfigStamp(root) };
  const loaded: LoadedConfig = { config: defaultConfig(), sources: {}, warnings: [], project, narrowed: [] };
  for (const scope of ["user", "project"] as const) {
    try {
      const file = scope === "user" ? userConfigFile(env) : projectConfigFile(root);
      if (scope === "user" ? existsSync(file) : project.stamp !== "") {
        const text = scope === "project" ? project.text : undefined;
        await (await import("./apply_file.ts")).applyFile(loaded, file, scope, {
          stateDir: stateDir(env),
          text,
          remembers,
        });
      }
    } catch (error) {
      loaded.retentionInDoubt ||= scope === "user";
      loaded.warnings.push(`The ${scope} config is ignored: ${messageOf(error)}. Run \`handback doctor\`.`);
    }
  }
  applyDisabled(loaded, env);
  return loaded;
}

function applyDisabled({ config, sources, warnings }: LoadedConfig, env: Env): void {
  const disabled = disabledParts(env);
  for (const name of disabled === "all" ? PARTS : disabled) {
    if (name === "footer" || name === "notify") {
      config[name] = "off";
      sources[name] = "HANDBACK_DISABLE";
    } else if (name === "report" || name === "tests" || name === "guard" || name === "secrets") {
      config[name].mode = "off";
      sources[`${name}.mode`] = "HANDBACK_DISABLE";
    } else {
      warnings.push(`HANDBACK_DISABLE: "${name}" is not a part. Use 1, or some of ${PARTS.join(", ")}.`);
    }
  }
}
