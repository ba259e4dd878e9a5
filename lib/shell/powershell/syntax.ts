export type Expression =
  /** A string. `bare`: it was written without quotes, so it may be a parameter's name. */
  | { type: "text"; parts: (string | Expression)[]; bare?: boolean }
  | { type: "variable"; name: string }
  | { type: "type"; name: string }
  /** `(…)`, `$(…)` and `@(…)`. */
  | { type: "group"; body: Statement[] }
  | { type: "block"; body: Statement[] }
  | { type: "table"; entries: [key: string, value: Statement][] }
  | { type: "list"; items: Expression[] }
  | { type: "member"; target: Expression; name: string; args?: Expression[] }
  /** Operands and operators in the order written. */
  | { type: "operation"; terms: (string | Expression)[] };

/** One member of a pipeline: a command with its arguments, or a single expression. */
export interface Element {
  isCommand: boolean;
  words: Expression[];
  redirects: { target: Expression; append: boolean }[];
  source: string;
}

export type Statement =
  | { type: "chain"; pipelines: Element[][]; operators: string[]; background: boolean }
  | { type: "assignment"; target: Expression; operator: string; value: Statement }
  | { type: "foreach"; name: string; values: Statement[]; body: Statement[] }
  | { type: "function"; name: string; body: Statement[] }
  | { type: "param"; declarations: Statement[] }
  /** `if`, `while`, `try`, `catch` and so on. `otherwise` holds the `elseif` and `else` clauses of an `if`. */
  | {
    type: "control";
    keyword: string;
    condition: Statement[];
    body: Statement[];
    otherwise: Statement[];
    source: string;
  };
