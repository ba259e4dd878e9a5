import { closeSync, openSync, readFileSync, readlinkSync, readSync } from "node:fs";
import { codeOf } from "./errors.ts";
import { runSync } from "./run_sync.ts";

const HAS_PROC: boolean = process.platform === "linux";
const MAX_ANCESTORS = 4;
const statBuffer: Buffer = Buffer.allocUnsafe(1024);

export interface HostProcess {
  pid: number;
  /** Tells it from a later process with the same id, where the system says. */
  started?: string;
}

interface ProcessInfo extends HostProcess {
  name: string;
  parent: number;
}

export function processWithId(pid: number): HostProcess {
  return { pid, started: fromProc(pid)?.started };
}

/** The nearest process above this one whose name fits. None on Windows, where finding it would cost a second. */
export function ancestorNamed(name: RegExp): HostProcess | undefined {
  if (process.platform === "win32") return undefined;
  const describe = HAS_PROC ? fromProc : fromPs;
  let info = describe(process.ppid);
  for (let level = 1; info && !name.test(info.name); level++) {
    info = level < MAX_ANCESTORS ? describe(info.parent) : undefined;
  }
  return info && { pid: info.pid, started: info.started };
}

/** Every process above this one, the nearest first. None on Windows. */
export function ancestors(): HostProcess[] {
  const describe = HAS_PROC ? fromProc : fromPs;
  const found: HostProcess[] = [];
  let info = process.platform === "win32" ? undefined : describe(process.ppid);
  for (; info && info.pid > 1 && found.length < 100; info = describe(info.parent)) found.push(info);
  return found;
}

/** `closely` also catches a process that has exited unreaped, and an id that was given out again. */
export function isAlive({ pid, started }: HostProcess, closely: boolean): boolean {
  if (closely && started) return fromProc(pid)?.started === started;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

function fromProc(pid: number): ProcessInfo | undefined {
  try {
    // A board reads this for every busy agent, and `readFileSync` takes twice the system calls.
    const fd = openSync(`/proc/${pid}/stat`, "r");
    let stat: string;
    try {
      stat = statBuffer.toString("latin1", 0, readSync(fd, statBuffer));
    } finally {
      closeSync(fd);
    }
    const nameEnd = stat.lastIndexOf(")");
    const fields = stat.slice(nameEnd + 2).split(" ", 20);
    if (fields[0] === "Z") return undefined;
    return { pid, name: stat.slice(stat.indexOf("(") + 1, nameEnd), parent: Number(fields[1]), started: fields[19] };
  } catch {
    return undefined;
  }
}

function fromPs(pid: number): ProcessInfo | undefined {
  const [, parent, path] = /^\s*(\d+) (.+)/.exec(ps("ppid=,comm=", pid)) ?? [];
  return path ? { pid, name: path.split("/").at(-1)!, parent: Number(parent) } : undefined;
}

/** Empty when the process is gone. */
export function commandLineOf(host: HostProcess): string {
  return argumentsOf(host).join(" ");
}

/** With the program first. Without /proc, an argument that has a space comes apart. */
export function argumentsOf({ pid }: HostProcess): string[] {
  try {
    return (HAS_PROC ? readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0") : ps("args=", pid).split(/\s+/))
      .filter(Boolean);
  } catch {
    return [];
  }
}

/** Whether keys that are typed at the terminal `tty` go to this process. One that is suspended gets none. */
export function isInForeground({ pid }: HostProcess, tty: string): boolean {
  try {
    if (!HAS_PROC) {
      return new RegExp(`^\\s*[^T\\s]*\\+\\S* +${tty.replace("/dev/", "")}\\s*$`).test(ps("stat=,tty=", pid));
    }
    const [state, , group, , , foreground] = readFileSync(`/proc/${pid}/stat`, "latin1").split(") ").at(-1)!.split(" ");
    return terminalOf(pid) === tty && group === foreground && !/[TtZ]/.test(state!);
  } catch {
    return false;
  }
}

export function readsFromTerminal({ pid }: HostProcess): boolean {
  try {
    return terminalOf(pid) !== undefined;
  } catch {
    return false;
  }
}

export function writesToTerminal({ pid }: HostProcess): boolean {
  try {
    if (HAS_PROC) return /^\/dev\/(?:pts|tty)/.test(readlinkSync(`/proc/${pid}/fd/1`));
    const args = ["-b", "-w", "-a", "-p", String(pid), "-d", "1", "-Fn"];
    const { output } = runSync("/usr/sbin/lsof", args, { env: process.env, timeoutMs: 1000 });
    return output === undefined || /^n\/dev\/tty/m.test(output.toString());
  } catch {
    return false;
  }
}

/** The terminal on a process's stdin, or without /proc its controlling one. It may throw when the process is gone. */
export function terminalOf(pid: number): string | undefined {
  const stdin = HAS_PROC ? readlinkSync(`/proc/${pid}/fd/0`) : `/dev/${ps("tty=", pid).trim()}`;
  return /^\/dev\/(?:pts|tty)/.test(stdin) ? stdin : undefined;
}

function ps(columns: string, pid: number): string {
  return runSync("/bin/ps", ["-o", columns, "-p", String(pid)], { env: process.env, timeoutMs: 1000 }).output
    ?.toString() ?? "";
}
