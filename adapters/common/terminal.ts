// What a host's own process tells, where its payloads do not.
import { resolve } from "node:path";
import { argumentsOf, type HostProcess, readsFromTerminal, writesToTerminal } from "../../lib/base/processes.ts";

/** `isHeadless` is given the process's arguments. */
export function isAtTerminal(host: HostProcess | undefined, isHeadless: (args: string[]) => boolean): boolean {
  return host !== undefined && readsFromTerminal(host) && !isHeadless(argumentsOf(host)) && writesToTerminal(host);
}

/** The folders that follow one of `flags`. A hook starts where the host did, so a relative one is taken from here. */
export function dirsAfterFlag(host: HostProcess | undefined, ...flags: string[]): string[] {
  const args = host ? argumentsOf(host).flatMap((arg) => /^(--[\w-]+)=(.*)/s.exec(arg)?.slice(1) ?? arg) : [];
  return args.filter((_, at) => flags.includes(args[at - 1]!)).flatMap((list) => list.split(",")).map((dir) =>
    resolve(dir)
  );
}
