import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { compress } from "hono/compress";
import { getMimeType } from "hono/utils/mime";
import * as v from "valibot";
// @ts-ignore: `deno task page` writes it, and a clone that has not been built should still pass a type check.
import files from "../../dist/page.json" with { type: "json" };
import type { App } from "../app/app.ts";
import { isGuessable, redeem, revoke } from "../app/devices.ts";
import { type Operation, parseInput } from "../app/operation.ts";
import { callThrough } from "../app/remote/call.ts";
import type { Route } from "../app/remote/route.ts";
import { FOR_THE_PAGE } from "../app/remote/served.ts";
import { memo } from "../base/memo.ts";
import { openFeed } from "./feed.ts";
import { deviceOf, knownSite, rateLimit, strictHeaders } from "./gate.ts";
import { partOfDiff, partOfTurn } from "./parts.ts";
import { Refusal, respondWith } from "./refusal.ts";

const MAX_BODY_BYTES = 256 * 1024;
const MAX_RUNNING = 8;
const OPERATION_MS = 120_000;

export interface Site {
  app: App;
  /** This machine's first. Each operation runs in a process of its own, so a slow repo holds up nothing else. */
  routes: Route[];
  /** The page's addresses beside loopback. */
  allowed: URL[];
  onPaired(device: { id: string; name: string }): void;
}

const Pairing = v.object({ code: v.string(), name: v.optional(v.string(), "A browser") });
const Call = v.object({
  machine: v.nullish(v.string(), null),
  input: v.optional(v.record(v.string(), v.unknown()), {}),
  limit: v.optional(v.pipe(v.number(), v.minValue(1)), 20_000),
});

export function routesOf({ app, routes, allowed, onPaired }: Site): Hono {
  const feed = openFeed(app, routes);
  const mayGuess = rateLimit(5, 5000);
  const limitOf = memo((_device: string) => rateLimit(100, 50));
  const laneOf = memo((_name: string) => ({ running: 0 }));
  const server = new Hono();

  server.onError(respondWith);
  server.notFound((c) => respondWith(new Refusal(404, "There is no such address here."), c));
  server.use(strictHeaders, knownSite(allowed), compress(), (c, next) => {
    c.header("Cache-Control", "no-store");
    return next();
  });
  server.use("/api/*", (c, next) => {
    if (!limitOf(deviceOf(app, c))()) throw new Refusal(429, "This device has sent too many requests. Wait a moment.");
    return next();
  });
  server.post(
    "*",
    bodyLimit({
      maxSize: MAX_BODY_BYTES,
      onError: (c) => respondWith(new Refusal(413, `A request may have ${MAX_BODY_BYTES / 1024} KB at most.`), c),
    }),
  );

  server.post("/pair", async (c) => {
    const { code, name } = await bodyOf(c, Pairing);
    // Links are not limited, so whoever guesses cannot lock the user out.
    if (isGuessable(code) && !mayGuess()) {
      throw new Refusal(429, "Too many codes have been tried. Wait five seconds, or paste the whole link.");
    }
    const device = redeem(app, code, name);
    if (!device) throw new Refusal(401, "That code is wrong, used or too old. `handback pair` makes a new one.");
    onPaired({ id: device.id, name });
    return c.json(device);
  });

  server.post(
    "/api/unpair",
    async (c) => c.json(await revoke.call(app, { env: {}, processes: () => [] }, { id: deviceOf(app, c) })),
  );

  server.get("/api/board", async (c) => {
    const snapshot = await feed(c.req.query("after"), c.req.raw.signal);
    // It may have been revoked while it waited.
    deviceOf(app, c);
    return snapshot ? c.json({ ...snapshot, now: app.clock() }) : c.body(null, 204);
  });

  server.post("/api/:name", async (c) => {
    const operation = Object.values<Operation>(FOR_THE_PAGE).find(({ name }) => name === c.req.param("name"));
    if (!operation) return c.notFound();
    const { machine, input, limit } = await bodyOf(c, Call);
    parseInput(operation.input, input);
    const route = routes.find((one) => one.machine === machine);
    if (!route) throw new Refusal(400, "That machine is not under `machines` in the config.");
    const lane = laneOf(`${machine} ${operation.name}`);
    if (lane.running >= MAX_RUNNING) throw new Refusal(429, "Too many such requests are running. Wait a moment.");
    lane.running++;
    const run = <Out extends v.GenericSchema>(one: Operation<v.GenericSchema, Out>) =>
      callThrough(route, one, input, OPERATION_MS).finally(() => lane.running--);
    const { show, diff } = FOR_THE_PAGE;
    if (operation === show) return c.json(partOfTurn(await run(show), limit));
    return c.json((operation === diff ? partOfDiff(await run(diff), limit) : await run(operation)) as object);
  });

  for (const [name, content] of Object.entries<string>(files)) {
    server.get(
      name === "index.html" ? "/" : `/${name}`,
      (c) => c.body(Buffer.from(content, "base64"), 200, { "Content-Type": getMimeType(name)! }),
    );
  }
  return server;
}

async function bodyOf<Schema extends v.GenericSchema>(c: Context, schema: Schema): Promise<v.InferOutput<Schema>> {
  return parseInput(
    schema,
    await c.req.json().catch(() => {
      throw new Refusal(400, "The request's body is not JSON.");
    }),
  );
}
