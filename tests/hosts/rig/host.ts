// What the rig must know about a host. A new host is one file that exports a `Host`.
import type { IncomingHttpHeaders } from "node:http";
import type { Sandbox } from "../../support/sandbox.ts";

// deno-lint-ignore no-explicit-any
export type Json = any;

/** One reply of the model: text, one tool call, or both. */
export interface Reply {
  text?: string;
  shell?: string;
  /** Writes a whole file with the host's edit tool. The path is relative to the project. */
  write?: { path: string; content: string };
  /** Any tool, by the host's own name for it. */
  tool?: { name: string; input: unknown };
  /** The replies of the subagent that this reply starts. */
  subagent?: Step[];
  /** The size of the context that the reply reports. */
  inputTokens?: number;
  /** The API refuses the request. */
  error?: { status: number; body: Json; headers?: Record<string, string> };
}

/** A function step can look at the request, wait, or change files while the model "thinks". */
export type Step = Reply | ((request: ModelRequest) => Reply | Promise<Reply>);

export interface ModelRequest {
  body: Json;
  /** The text of the conversation, tool results included, without the model's own replies. */
  seen: string;
  /** The part of `seen` that came after the model's last reply. */
  news: string;
}

export interface HttpRequest {
  path: string;
  headers: IncomingHttpHeaders;
  body: Json;
}

export interface Conversation {
  /** `side` is a request that the host makes for itself: a title, a summary, a suggestion. */
  asker: "main" | "subagent" | "side";
  session: string;
  messages: { fromModel: boolean; text: string }[];
}

export interface HttpReply {
  status?: number;
  headers?: Record<string, string>;
  contentType: string;
  body: string;
}

export interface Launch {
  argv: string[];
  env: Record<string, string>;
  cwd: string;
}

export interface Host {
  /** As in `handback install --host`, with a number after it for a later major version. */
  name: string;
  command(): string[];
  /** Gets the sandbox's HOME past onboarding. */
  prepare(sandbox: Sandbox): void;
  /** Approves the installed hooks, where the host wants that. */
  trustHooks?(launch: Launch): Promise<void>;
  /** Points the CLI at the scripted model. */
  connect(url: string, sandbox: Sandbox): { args: string[]; env: Record<string, string> };
  /** Lets the shell and edit tools run unasked. */
  permissions: string[];
  /** The mode in which the host itself stops least. */
  mostPermissive: { permissions?: string[] };
  /** How to make the interactive host ask before a command, and what it then shows. */
  asking: { permissions: string[]; env?: Record<string, string>; reply(command: string): Reply; dialog: RegExp };
  /** The guard has the interactive host ask the user, and gives no code. */
  guardAsks?: boolean;
  addDirFlag?: string;
  /** The keys that interrupt a turn, where that is not one Esc. */
  interrupt?: string[];
  /** The arguments of one turn whose prompt is on stdin. */
  headless(options: string[], resumedSession: string | undefined): string[];
  /** Shows on the screen once a prompt can be typed. */
  ready: RegExp;
  /** Undefined for a request that is not for the model. */
  read(request: HttpRequest): Conversation | undefined;
  render(reply: Reply, request: HttpRequest, project: string): HttpReply;
}

/** The name of the host's adapter. */
export function adapterOf({ name }: Host): string {
  return name.replace(/\d+$/, "");
}
