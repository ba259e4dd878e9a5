import * as v from "valibot";

function described<T extends v.GenericSchema>(schema: T, text: string): v.OptionalSchema<T, undefined> {
  return v.optional(v.pipe(schema, v.description(text)) as unknown as T);
}

const stopMode = v.picklist(["auto", "block", "observe", "off"]);
const STOP_MODES = "auto blocks only where a block cannot cost the answer, and observes elsewhere.";
const strings = v.array(v.pipe(v.string(), v.minLength(1)));
const globs = v.array(v.pipe(v.string(), v.minLength(1), v.maxLength(1024)));

export const guardRuleSchema = v.object({
  id: v.pipe(v.string(), v.minLength(1)),
  command: v.pipe(
    v.string(),
    v.minLength(1),
    v.description("A program, then operands in order and flags anywhere. `*` is a wildcard, and `a|b` is either."),
  ),
  loss: described(v.string(), "What would be lost."),
  instead: described(v.string(), "A safer route."),
});

const notifier = v.object({
  command: described(
    v.pipe(strings, v.minLength(1)),
    "A program and its arguments. The title and the text are added as two more.",
  ),
  ntfy: described(
    v.pipe(
      v.string(),
      v.regex(
        /^https?:\/\/[^\s/?#]+(?:\/[^\s/?#]+)*\/[\w-]{1,64}\/?$/,
        "must be a topic's address, such as https://ntfy.sh/TOPIC",
      ),
    ),
    "The address of an ntfy topic. Each alert is also pushed there, with a link to its item on the page.",
  ),
  afterSeconds: described(
    v.pipe(v.number(), v.minValue(0)),
    "A turn of this length is announced when it ends. Default: 60.",
  ),
});

const megabytes = v.pipe(v.number(), v.minValue(0));
const days = v.pipe(v.number(), v.minValue(1));

/** One config file. Every key is optional. */
export const configFileSchema = v.object({
  $schema: v.optional(v.string()),
  report: v.optional(v.object({
    mode: described(stopMode, `What a faulty report does. ${STOP_MODES}`),
    style: described(v.picklist(["sections", "brief"]), "The shape of a report."),
    card: described(v.picklist(["decisions", "always", "off"]), "When the agent must use the host's picker."),
  })),
  tests: v.optional(v.object({
    mode: described(stopMode, `What untested work or a false claim does. ${STOP_MODES}`),
    commands: described(strings, "More commands that run this project's tests. They are recognised, never run."),
    ignore: described(globs, "Globs of files whose changes need no test run."),
  })),
  guard: v.optional(v.object({
    mode: described(v.picklist(["block", "observe", "off"]), "What a destructive action does."),
    writeRoots: described(strings, "More folders that an agent may write to. User config only."),
    disable: described(strings, "Ids of rules to switch off; `git.*` names a family. User config only."),
    rules: described(v.array(guardRuleSchema), "More commands to stop."),
    wrappers: described(strings, "More programs that run their arguments as a command. User config only."),
    locks: described(globs, "Paths or globs in a project that no agent may change. A project adds to yours."),
  })),
  secrets: v.optional(v.object({
    mode: described(
      v.picklist(["mask", "observe", "off"]),
      "What a secret in a call or its output does. User config only.",
    ),
    ignore: described(strings, "Names of variables that hold no secret; `NEXT_*` names many. User config only."),
  })),
  footer: described(v.picklist(["auto", "on", "off"]), "Ask agents to append `handback status`. auto: where needed."),
  notify: described(
    v.union([v.picklist(["auto", "off"]), notifier]),
    "Tell you when an agent needs you. The object form is for the user config only.",
  ),
  checkpoints: v.optional(v.object({
    enabled: described(v.boolean(), "Save uncommitted files, so that a turn can be undone. User config only."),
    maxFileMB: described(megabytes, "A larger file is not saved. User config only."),
    maxStoreMB: described(megabytes, "Past this, the oldest saved files are dropped. User config only."),
    days: described(days, "Saved files older than this are dropped. User config only."),
  })),
  machines: described(
    v.array(v.pipe(v.string(), v.regex(/^\w[\w.@:/%[\]-]{0,200}$/, "must be an ssh destination, such as me@build"))),
    "SSH destinations whose agents join your board. User config only.",
  ),
  retention: v.optional(v.object({
    days: described(days, "Sessions and answers older than this are dropped. User config only."),
    logDays: described(days, "Log entries older than this are dropped. User config only."),
  })),
});

export type ConfigFile = v.InferOutput<typeof configFileSchema>;
