// Who may use the page: pairing, and the list of paired devices.
import { randomBytes } from "node:crypto";
import * as v from "valibot";
import { oneLine } from "../base/printable.ts";
import {
  addDevice,
  addPairing,
  listDevices,
  readPageUrl,
  removeDevice,
  takePairing,
  touchDevice,
  writePageUrl,
} from "../store/devices.ts";
import type { App } from "./app.ts";
import { AppError } from "./errors.ts";
import { storelessOperation } from "./operation.ts";
import { Text, Time } from "./schemas.ts";

const PAIRING_MS = 10 * 60_000;
/** Crockford's 32, in which no two look alike. */
const LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const SHORT_CODE_LENGTH = 10;
const SECRET_BYTES = 20;

/** `code` can be typed where the link cannot be opened. Using either uses up both. */
const Pairing = v.object({ pairUrl: Text, code: Text, expiresAt: Time });
export type Pairing = v.InferOutput<typeof Pairing>;

/** Notes where the page is, for later links, and makes its first pairing. */
export const announcePage = storelessOperation({
  name: "serve",
  input: v.object({ url: Text }),
  output: Pairing,
  caller: "user",
  run(app, { url }) {
    writePageUrl(app.dir, url);
    return newPairing(app, url);
  },
});

export const pair = storelessOperation({
  name: "pair",
  input: v.object({ url: v.optional(Text) }),
  output: Pairing,
  caller: "user",
  run(app, { url = readPageUrl(app.dir) }) {
    if (!url) throw new AppError("not-found", "The page has not been served yet. Start `handback serve` first.");
    return newPairing(app, url);
  },
});

export const devices = storelessOperation({
  name: "pair",
  input: v.object({}),
  output: v.array(v.object({ id: Text, name: Text, pairedAt: Time, seenAt: Time })),
  caller: "user",
  run: ({ dir }) =>
    listDevices(dir).map((device) => ({
      ...device,
      pairedAt: new Date(device.pairedAt).toISOString(),
      seenAt: new Date(device.seenAt).toISOString(),
    })),
});

export const revoke = storelessOperation({
  name: "pair",
  input: v.object({ id: Text }),
  output: v.object({ revoked: Text }),
  caller: "user",
  run({ dir }, { id }) {
    if (removeDevice(dir, id)) return { revoked: id };
    throw new AppError("invalid", `No device has the id "${oneLine(id, 40)}". \`handback pair --list\` shows them.`);
  },
});

/** Trades a pairing's code for a credential. Undefined for one that is wrong, used or too old. */
export function redeem({ dir, clock }: App, code: string, name: string): { id: string; token: string } | undefined {
  const typed = code.toUpperCase().replace(/[\s-]/g, "").replace(/[IL]/g, "1").replaceAll("O", "0");
  if (!takePairing(dir, isGuessable(code) ? typed : code, clock())) return undefined;
  const token = newSecret();
  return { id: addDevice(dir, token, oneLine(name, 60), clock()), token };
}

/** True of anything but a link's code, which is too long to guess. */
export function isGuessable(code: string): boolean {
  return !/^[\da-f]+$/.test(code) || code.length !== SECRET_BYTES * 2;
}

/** The id of the paired device that has this token. */
export function deviceWith({ dir, clock }: App, token: string): string | undefined {
  return touchDevice(dir, token, clock());
}

function newPairing({ dir, clock }: App, url: string): Pairing {
  const [long, now] = [newSecret(), clock()];
  const short = Array.from(randomBytes(SHORT_CODE_LENGTH), (byte) => LETTERS[byte % LETTERS.length]).join("");
  addPairing(dir, [long, short], now + PAIRING_MS, now);
  return {
    pairUrl: `${url}/#pair=${long}`,
    code: `${short.slice(0, 5)}-${short.slice(5)}`,
    expiresAt: new Date(now + PAIRING_MS).toISOString(),
  };
}

function newSecret(): string {
  return randomBytes(SECRET_BYTES).toString("hex");
}
