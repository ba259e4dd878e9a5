// A session in which the user does more than prompt.
import type { Host } from "../hosts/rig/host.ts";
import type { Sandbox } from "../support/sandbox.ts";
import type { Seat } from "./seat.ts";
import type { Project } from "./session.ts";

export interface Board {
  /** Presses keys by their tmux names, and waits for `sees`. */
  press(keys: string[], sees: RegExp): Promise<void>;
}

export interface Desk {
  host: Host;
  sandbox: Sandbox;
  /** Starts one more agent in the project, in a terminal. */
  open(): Promise<Seat>;
  /** Starts `handback board --watch`, and waits until it shows `sees`. */
  openBoard(sees: RegExp): Promise<Board>;
  /** Runs a command of handback as the user. Unless it prints `sees` and exits with `status`, that is a dead end. */
  handback(args: string[], sees: RegExp, status?: number): Promise<void>;
}

export interface Habit extends Project {
  /** The host asks leave for commands. */
  asking?: boolean;
  live(desk: Desk): Promise<void>;
}
