import { devices, pair, revoke } from "../../app/devices.ts";
import { oneLine } from "../../base/printable.ts";
import { age } from "../../base/wording.ts";
import { here } from "../client.ts";
import { type Command, type ExitCode, jsonFlag, UsageError } from "../command.ts";
import { print, printJson } from "../output.ts";
import { addressIn, describePairing } from "../page.ts";

export const command: Command = {
  maxOperands: 0,
  about: "Makes a link and a short code that let one browser into the page of `handback serve`.",
  flags: {
    url: { help: "The page's address for that browser. Default: where it was last served", value: "URL" },
    list: { help: "List the paired devices" },
    revoke: { help: "Lock this device out", value: "ID" },
    json: jsonFlag,
  },
  examples: [["handback pair", "show a QR code for your phone"], ["handback pair --list", "see who can get in"]],
  async run(args): Promise<ExitCode> {
    const tell = <T>(result: T, describe: (result: T) => string): ExitCode => {
      if (args.has("json")) printJson(result);
      else print(describe(result));
      return 0;
    };
    if (["url", "list", "revoke"].filter(args.has).length > 1) {
      throw new UsageError("Give only one of --url, --list and --revoke.");
    }
    const [url, id] = [args.value("url"), args.value("revoke")];
    if (id !== undefined) return tell(await here(revoke, { id }), ({ revoked }) => `Device ${revoked} is locked out.`);
    if (!args.has("list")) {
      return tell(await here(pair, { url: url === undefined ? url : addressIn("url", url).origin }), describePairing);
    }
    const ago = (time: string): string => `${age(Date.now() - Date.parse(time))} ago`;
    return tell(
      await here(devices, {}),
      (list) =>
        list.map(({ id, name, pairedAt, seenAt }) =>
          `${id}  ${oneLine(name, 60)}, paired ${ago(pairedAt)}, last seen ${ago(seenAt)}`
        ).join("\n") || "No device is paired.",
    );
  },
};
