import { stop } from "../../app/answer/steer.ts";
import { describeDelivery } from "../delivery_view.ts";
import { ABOUT_SESSION, type Command, type ExitCode, jsonFlag, UsageError } from "../command.ts";
import { locate } from "../machines/locate.ts";
import { print, printJson } from "../output.ts";

export const command: Command = {
  operands: "SESSION",
  maxOperands: 1,
  about: "Makes a working agent stop before its next call, in any host. Exits 1 if it is not working.\n" +
    ABOUT_SESSION,
  flags: { json: jsonFlag },
  examples: [["handback stop shop", "have it sum up and end its turn"]],
  async run(args): Promise<ExitCode> {
    if (!args.positionals[0]) throw new UsageError("stop needs a SESSION. `handback board` lists them.");
    const { call, session } = await locate(args.positionals[0]);
    const result = await call(stop, { session });
    if (args.has("json")) printJson(result);
    else print(describeDelivery(result));
    return result.delivered || result.queued ? 0 : 1;
  },
};
