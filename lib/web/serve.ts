// The page's server. It listens on loopback alone: another device comes through a tunnel, which encrypts.
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import { codeOf, messageOf } from "../base/errors.ts";
import { routesOf, type Site } from "./routes.ts";

const LOOPBACK = "127.0.0.1";

/** Resolves to its address once it listens. */
export async function servePage(site: Site, port: number): Promise<string> {
  const server = serve({ fetch: routesOf(site).fetch, hostname: LOOPBACK, port, overrideGlobalObjects: false });
  await once(server, "listening").catch((error) => {
    const why = codeOf(error) === "EADDRINUSE"
      ? "is in use, perhaps by another `handback serve`"
      : `cannot be used (${messageOf(error)})`;
    throw new Error(`Port ${port} ${why}. Give another with --port, or 0 for any that is free.`);
  });
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
}
