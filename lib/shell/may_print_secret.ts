import { isSecretFile } from "../base/precious_files.ts";
import type { Script } from "./model.ts";
import { filesShown } from "./only_reads.ts";

/** A quick look at the words alone, which spares most commands a search for values. */
export function mayPrintSecret(script: Script): boolean {
  return filesShown(script).some(isSecretFile) ||
    script.calls.some(({ program, source }) =>
      /^(?:env|printenv)$/.test(program) ||
      (/^(?:echo|printf)$/.test(program) && /\$\{?\w*(?:TOKEN|KEY|SECRET|PASS|AUTH|CRED|URL|DSN)/.test(source))
    );
}
