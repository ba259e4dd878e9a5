import type { Flag } from "./command.ts";

export const serveFlags: Record<string, Flag> = {
  "port": { help: "Listen on this port of loopback. 0 picks one", value: "N" },
  "allow-host": { help: "Also answer to this name, which a tunnel brings here", value: "NAME", multiple: true },
  "json": { help: "Print one line of JSON once it listens" },
};
