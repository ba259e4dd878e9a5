import { announcePage } from "../app/devices.ts";
import { authorize } from "../app/operation.ts";
import { overSsh } from "../app/remote/route.ts";
import { launcher } from "../base/launcher.ts";
import type { Env } from "../base/paths.ts";
import { oneLine } from "../base/printable.ts";
import { servePage } from "../web/serve.ts";
import { type Arguments, UsageError } from "./command.ts";
import { localApp, thisProcess } from "./local.ts";
import { print, printError } from "./output.ts";
import { addressIn, describePairing } from "./page.ts";

/** Serves the record that `env` points to, and says where. The process then lives until it is ended. */
export async function startServing(args: Arguments, env: Env, machines: string[], defaultPort: number): Promise<void> {
  const port = args.value("port") ?? String(defaultPort);
  if (!/^\d+$/.test(port) || Number(port) > 65535) {
    throw new UsageError(`--port needs a number from 0 to 65535, not "${oneLine(port, 20)}".`);
  }
  const allowed = args.values("allow-host").map((text) => addressIn("allow-host", text));
  const [app, caller] = [localApp(env), thisProcess()];
  await authorize(app, caller, announcePage);
  const here = { machine: null, command: [...launcher(process.env, []), "remote"], env };
  const url = await servePage({
    app,
    routes: [here, ...machines.map(overSsh)],
    allowed,
    onPaired: ({ id, name }) => printError(`Paired ${oneLine(name, 60)} as device ${id}.`),
  }, Number(port));
  const pairing = await announcePage.call(app, caller, { url: allowed[0]?.origin ?? url });
  if (args.has("json")) print(JSON.stringify({ url, ...pairing }));
  else print(`The page is at ${url} until you press Ctrl-C.\n\n${describePairing(pairing)}`);
}
