import * as fc from "fast-check";

/** One of `samples` with a value, at any depth, dropped or swapped for another. */
export function mutated(samples) {
  const swap = (node, [step, ...rest], value) => {
    const keys = typeof node === "object" && node !== null ? Object.keys(node) : [];
    if (step === undefined || keys.length === 0) return value;
    const key = keys[step % keys.length];
    return Object.assign(Array.isArray(node) ? [...node] : { ...node }, { [key]: swap(node[key], rest, value) });
  };
  const odd = fc.constantFrom(undefined, null, "", "constructor", "__proto__", "\0", [], [null], {}, -1);
  const path = fc.array(fc.nat(40), { minLength: 1, maxLength: 5 });
  return fc.tuple(fc.nat(samples.length - 1), path, fc.oneof(odd, fc.jsonValue({ maxDepth: 2 })))
    .map(([at, steps, value]) => swap(samples[at], steps, value));
}
