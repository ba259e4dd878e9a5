export type LogKind = "run" | "verdict" | "block" | "release" | "guard-stop" | "grant" | "undo" | "redo" | "answer";

/** What a feature has to say for the log. */
export type LogNote = Pick<LogRecord, "kind" | "summary" | "detail">;

/** Something that happened, before it is chained and signed. Commands in it are masked already. */
export interface LogRecord {
  at: number;
  kind: LogKind;
  host: string;
  session: string;
  /** The project root. */
  cwd: string;
  /** One line for people. */
  summary: string;
  detail: Record<string, string | number | boolean | string[] | undefined>;
}
