import { isRecord } from "../../base/is_record.ts";
import { projectConfigFile, stateDir, userConfigFile } from "../../base/paths.ts";
import { projectRoot } from "../../base/project_root.ts";
import { printable } from "../../base/printable.ts";
import { type Command, jsonFlag } from "../command.ts";
import { currentConfig } from "../current_config.ts";
import { paint, print, printJson } from "../output.ts";

export const command: Command = {
  maxOperands: 0,
  about: "Prints the effective config for this folder, and where each value came from. Exits 1 on a warning.",
  flags: { json: jsonFlag },
  examples: [["handback config", "see what applies here"], ["handback config --json", "the same, for a script"]],
  async run(args) {
    const { config, sources: overrides, warnings } = await currentConfig();
    const settings = Object.entries(config).flatMap(([name, value]): [string, unknown][] =>
      isRecord(value) && name !== "notify"
        ? Object.entries(value).map(([key, inner]) => [`${name}.${key}`, inner])
        : [[name, value]]
    );
    const sources = Object.fromEntries(settings.map(([key]) => [key, overrides[key] ?? "default"]));
    const files = { user: userConfigFile(), project: projectConfigFile(projectRoot(".")), state: stateDir() };

    if (args.has("json")) printJson({ config, sources, warnings, files });
    else {
      for (const [key, value] of settings) {
        const line = `${key.padEnd(22)} ${JSON.stringify(value).padEnd(14)}`;
        print(`${printable(line)} ${paint("dim", printable(sources[key]!))}`);
      }
      print(
        printable(
          `\nYour config:       ${files.user}\nProject's config:  ${files.project}\nState:             ${files.state}`,
        ),
      );
    }
    return warnings.length === 0 ? 0 : 1;
  },
};
