import { namedSecrets, type Reading, type Secret } from "./secret_values.ts";
import { mayHoldToken } from "./token_starts.ts";

/** Each value once, under its best name. With no `reading`, only the `known` values and tokens count. */
export async function findSecrets(text: string, known: readonly Secret[], reading?: Reading): Promise<Secret[]> {
  const found = [
    ...known.flatMap(spellingsOf).filter(({ value }) => text.includes(value)),
    ...reading ? namedSecrets(text, reading) : [],
    ...mayHoldToken(text) ? (await import("./token_shapes.ts")).shapedSecrets(text) : [],
  ];
  return [...Map.groupBy(found, ({ value }) => value).values()].map(([first]) => first!);
}

/** Also as in an address, and as in Base64, where it has three spellings, by what stands before it. */
function spellingsOf({ name, value }: Secret): Secret[] {
  const bytes = Buffer.from(value);
  const encoded = [0, 1, 2].map((start) => bytes.toString("base64", start, bytes.length - (bytes.length - start) % 3));
  return [value, encodeURIComponent(value.toWellFormed()), ...encoded.filter(({ length }) => length >= 12)]
    .map((spelling) => ({ name, value: spelling }));
}
