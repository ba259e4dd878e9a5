import * as v from "valibot";
import { messageOf } from "../base/errors.ts";
import { homeDir } from "../base/paths.ts";
import { loadConfig } from "../config/load.ts";
import { publish } from "../features/attention/ntfy.ts";
import { readPageUrl } from "../store/devices.ts";
import { recordInternalError } from "../store/internal_errors.ts";
import { AppError } from "./errors.ts";
import { storelessOperation } from "./operation.ts";
import { Text } from "./schemas.ts";

/** Sends an alert to the user's ntfy topic. Nobody watches it run, so a failure is also left for `doctor`. */
export const push = storelessOperation({
  name: "push",
  input: v.pipe(
    Text,
    v.parseJson(),
    v.object({
      title: Text,
      body: Text,
      host: v.optional(Text, ""),
      session: v.optional(Text, ""),
      item: v.optional(Text),
    }),
  ),
  output: v.void(),
  caller: "anyone",
  async run({ dir, env, clock }, alert) {
    const { notify } = (await loadConfig(homeDir(env), env)).config;
    const topic = typeof notify === "object" && notify.ntfy;
    if (!topic) throw new AppError("invalid", "Set notify.ntfy in your config to a topic's address first.");
    await publish(topic, alert, readPageUrl(dir)).catch((error) => {
      recordInternalError(dir, { at: clock(), host: alert.host, message: messageOf(error) });
      throw error;
    });
  },
});
