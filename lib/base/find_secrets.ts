import { namedSecrets, type Reading, type Secret } from "./secret_values.ts";
import { mayHoldToken } from "./token_starts.ts";

/** Each value once, under its best name. With no `reading`, only the `known` values and tokens count. */
export async function findSecrets(text: string, known: readonly Secret[], reading?: Reading): Promise<Secret[]> {
  const found = [
    ...known.filter(({ value }) => text.includes(value)),
    ...reading ? namedSecrets(text, reading) : [],
    ...mayHoldToken(text) ? (await import("./token_shapes.ts")).shapedSecrets(text) : [],
  ];
  return [...Map.groupBy(found, ({ value }) => value).values()].map(([first]) => first!);
}
