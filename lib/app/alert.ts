import * as v from "valibot";
import { homeDir } from "../base/paths.ts";
import { oneLine } from "../base/printable.ts";
import { loadConfig } from "../config/load.ts";
import { sendAlert } from "../features/attention/send.ts";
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

/** Sends a hook's alert, and waits for each notifier. Only the user's config can name the command. */
export const alert = storelessOperation({
  name: "alert",
  input: v.pipe(
    Text,
    v.parseJson(),
    v.object({
      alert: v.object({ title: Line, body: Line, item: Item }),
      tmux: v.optional(v.object({ socket: Text, pane: Text })),
      tty: v.optional(v.pipe(Text, v.regex(/^\/dev\/(?:pts\/|tty)\w*$/))),
    }),
  ),
  output: v.void(),
  caller: "anyone",
  async run({ dir, env, clock }, { alert, tmux, tty }) {
    const { notify } = (await loadConfig(homeDir(env), env)).config;
    const command = typeof notify === "object" ? notify.command : undefined;
    const { failures } = await sendAlert(alert, { command, tmux, tty }, env);
    if (!failures.command) return;
    recordInternalError(dir, { at: clock(), host: alert.item.host, message: `The notifier ${failures.command}` });
  },
});
