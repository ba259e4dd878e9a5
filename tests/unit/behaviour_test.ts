import assert from "node:assert/strict";
import { behaviourOf } from "../../lib/features/proof/behaviour.ts";

const isSame = ([path, before, after]) => behaviourOf(path, before) === behaviourOf(path, after);

Deno.test("comments, layout and the project's own version change no behaviour", () => {
  const rows = [
    ["a.js", "f(x => 'a', [1,2])", '/* Why. */\nf((x) => "a", [\n  1, // one\n  2,\n]);\n'],
    [
      "a.py",
      'def f():\n    """Old."""\n    return g(1)\n',
      'def f():\n    """New."""\n    return g(\n        1,  # one\n    )\n',
    ],
    ["a.py", '__version__ = "1.2.0"\n', '__version__ = "1.3.0rc1"\n'],
    ["a.go", "package a\r\n", "// Package a adds.\npackage a\n"],
    ["Cargo.toml", '[package]\nversion = "1.0.0"\n', '[package]\nversion = "1.0.1"\ndescription = "It adds"\n'],
    ["App.csproj", "<Version>1.0.0</Version>", "<Version>1.1.0</Version>"],
  ];
  assert.deepEqual(rows.filter((row) => !isSame(row)), []);
});

Deno.test("a string, an indent, an operator and a dependency do", () => {
  const rows = [
    ["a.js", 'get("http://a/b")', 'get("http://a/c")'],
    ["a.js", 'say("a b")', 'say("ab")'],
    ["a.js", "a + b", "a - b"],
    ["a.js", "(a + b) * c", "a + b * c"],
    ["a.py", "if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n"],
    ["a.py", 'q = """one"""', 'q = """two"""'],
    ["a.py", "a = b // 2", "a = b // 3"],
    ["a.py", "conversion = 1.5", "conversion = 2.5"],
    ["a.c", "#define A 1", "#define A 2"],
    ["Cargo.toml", 'version = "1.0.0"\nserde = "1.0"\n', 'version = "1.0.0"\nserde = "2.0"\n'],
    ["requirements.txt", "flask\n", "flask\nrequests\n"],
  ];
  assert.deepEqual(rows.filter(isSame), []);
});
