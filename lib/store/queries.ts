import type { SQLInputValue } from "node:sqlite";

export interface Queries {
  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined;
  all<Row>(sql: string, ...values: SQLInputValue[]): Row[];
  /** Returns the number of rows that changed. */
  run(sql: string, ...values: SQLInputValue[]): number;
}
