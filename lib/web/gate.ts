// What every request must pass. Neither the peer's address nor a proxy's header counts: tunnels arrive from loopback.
import type { Context, MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";
import type { App } from "../app/app.ts";
import { deviceWith } from "../app/devices.ts";
import { oneLine } from "../base/printable.ts";
import { Refusal } from "./refusal.ts";

const LOOPBACK: readonly string[] = ["localhost", "127.0.0.1", "[::1]"];
const [SELF, NONE] = [["'self'"], ["'none'"]];

export const strictHeaders: MiddlewareHandler = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    manifestSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    requireTrustedTypesFor: ["'script'"],
    trustedTypes: NONE,
  },
  xFrameOptions: "DENY",
  // It would bind every other service under the user's host name.
  strictTransportSecurity: false,
});

/** A Host may have any port, since `ssh -L` can choose another. An Origin must be the page's own, port and all. */
export function knownSite(allowed: readonly URL[]): MiddlewareHandler {
  const names = [...LOOPBACK, ...allowed.map(({ hostname }) => hostname)];
  return (c, next) => {
    const [host, origin] = [c.req.header("host")?.toLowerCase() ?? "", c.req.header("origin")];
    const name = host.replace(/:\d+$/, "");
    if (!names.includes(name)) {
      throw new Refusal(403, `This server is not "${oneLine(name, 80)}". If it should be, start it with --allow-host.`);
    }
    const own = [`${LOOPBACK.includes(name) ? "http" : "https"}://${host}`, ...allowed.map((url) => url.origin)];
    if (origin !== undefined && !own.includes(origin)) throw new Refusal(403, "Other sites may not call this server.");
    return next();
  };
}

/** The id of the device that asks. */
export function deviceOf(app: App, c: Context): string {
  const token = /^Bearer (\w+)$/i.exec(c.req.header("authorization") ?? "")?.[1];
  const device = token && deviceWith(app, token);
  if (!device) throw new Refusal(401, "This device is not paired. `handback pair` gives it a code.");
  return device;
}

/** Says whether one more is allowed now: `burst` at once, and then one in each `everyMs`. */
export function rateLimit(burst: number, everyMs: number): () => boolean {
  let [left, at] = [burst, performance.now()];
  return () => {
    const now = performance.now();
    [left, at] = [Math.min(burst, left + (now - at) / everyMs), now];
    if (left < 1) return false;
    left--;
    return true;
  };
}
