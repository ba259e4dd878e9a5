import * as fc from "fast-check";
import { globMatcher } from "../../lib/base/globs.ts";

const joined = (pieces) => fc.array(fc.constantFrom(...pieces), { minLength: 1 }).map((list) => list.join(""));

Deno.test("the shortcut for endings agrees with picomatch", async () => {
  // A second glob that is no ending takes the full path.
  const [short, full] = [await globMatcher(["**/*.md"]), await globMatcher(["**/*.md", "never"])];
  const name = joined(["a", ".md", ".MD", ".a", " ", "é", "*"]);
  const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join("/"));
  await fc.assert(fc.property(path, (text) => short(text) === full(text)), { numRuns: 1000 });
});

Deno.test("a malformed glob does not cost the others", async () => {
  const glob = joined(["[", "]", "(", ")", "{", "}", "\\", "+", "?", "*", "..", ",", "z-a", "[:x:]", "|", "/"]);
  await fc.assert(fc.asyncProperty(glob, async (bad) => (await globMatcher([bad, "docs/"]))("docs/a/b")), {
    numRuns: 1000,
  });
});
