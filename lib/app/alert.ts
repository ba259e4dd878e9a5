import * as v from "valibot";
import { messageOf } from "../base/errors.ts";
import { homeDir } from "../base/paths.ts";
import { oneLine } from "../base/printable.ts";
import { loadConfig } from "../config/load.ts";
import { publish } from "../features/attention/ntfy.ts";
import { sendAlert } from "../features/attention/send.ts";
import { readPageUrl } from "../store/devices.ts";
import { recordInternalError } from "../store/internal_errors.ts";
import { storelessOperation } from "./operation.ts";
import { Text } from "./schemas.ts";

const Line = v.pipe(Text, v.transform((text) => oneLine(text, 2000)));
const Item = v.looseObject({
  id: v.nullable(Text),
  session: Text,
  host: Text,
  cwd: Text,
  kind: Text,
  title: Text,
  detail: Text,
  options: v.array(Text),
});

/** Sends a hook's alert, and waits for each notifier. Only the user's config can name the command or the topic. */
export const alert = storelessOperation({
  name: "alert",
  input: v.pipe(
    Text,
    v.parseJson(),
    v.object({
      alert: v.object({ title: Line, body: Line, item: Item }),
      toPhone: v.optional(v.boolean()),
      tmux: v.optional(v.object({ socket: Text, pane: Text })),
      tty: v.optional(v.pipe(Text, v.regex(/^\/dev\/(?:pts\/|tty)\w*$/))),
    }),
  ),
  output: v.void(),
  caller: "anyone",
  async run({ dir, env, clock }, { alert, toPhone, tmux, tty }) {
    const { notify } = (await loadConfig(homeDir(env), env)).config;
    const { command, ntfy } = typeof notify === "object" ? notify : {};
    // Nobody watches this run, so a failure is left for `doctor`.
    const record = (message: string): void => recordInternalError(dir, { at: clock(), host: alert.item.host, message });
    if (toPhone) {
      if (ntfy) await publish(ntfy, alert, readPageUrl(dir)).catch((error) => record(messageOf(error)));
      return;
    }
    const { failures } = await sendAlert(alert, { command, tmux, tty }, env);
    if (failures.command) record(`The notifier ${failures.command}`);
  },
});
