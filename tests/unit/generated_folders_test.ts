import assert from "node:assert/strict";
import { isDisposable } from "../../lib/features/guard/recoverability.ts";
import { filesUnder } from "../../lib/features/proof/project/test_files.ts";
import { localShellEnv } from "../../lib/shell/local_env.ts";
import { isByProduct } from "../../lib/workspace/by_products.ts";
import { walkFolder } from "../../lib/workspace/walk_folder.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("each reader trusts a folder's name only as far as it can afford", () => {
  const expected = {
    "__pycache__": "committed by-product, by-product, disposable",
    ".hypothesis": "committed by-product, by-product, disposable",
    "node_modules": "by-product, disposable",
    "a.dSYM": "by-product, disposable",
    "dist": "disposable",
    "out": "disposable, walked, searched",
    "vendor": "",
    "env": "walked",
    "distance": "walked, searched",
  };
  using box = new Sandbox();
  for (const folder of Object.keys(expected)) box.write(`app/${folder}/a.js`, "");
  const [walked, searched] = [walkFolder(box.project), filesUnder(box.project, localShellEnv(box.env)).files];
  for (const [folder, traits] of Object.entries(expected)) {
    const path = `app/${folder}/a.js`;
    const found = [
      isByProduct(path, true) && "committed by-product",
      isByProduct(path, false) && "by-product",
      isDisposable(path) && "disposable",
      walked.includes(path) && "walked",
      searched.includes(path) && "searched",
    ];
    assert.equal(found.filter(Boolean).join(", "), traits, folder);
  }
});
