// What `serve`, `pair` and `demo --serve` share.
import { renderUnicodeCompact } from "uqr";
import type { Pairing } from "../app/devices.ts";
import { oneLine } from "../base/printable.ts";
import { UsageError } from "./command.ts";
import { isTerminal, paint } from "./output.ts";

/** A bare name is taken to be served by HTTPS, as tunnels do it. */
export function addressIn(flag: string, text: string): URL {
  const url = URL.parse(text.includes("://") ? text : `https://${text}`);
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/` && !url.host.includes("*")) return url;
  throw new UsageError(
    `--${flag} needs a host's name or an address with no path, such as laptop.example.ts.net, not "${
      oneLine(text, 80)
    }".`,
  );
}

export function describePairing({ pairUrl, code }: Pairing): string {
  // Light on black whatever the terminal's colours, since not every camera reads a code that is inverted.
  const lines = renderUnicodeCompact(pairUrl, { border: 2 }).split("\n").map((line) => `  \x1b[97;40m${line}\x1b[0m`);
  const isLocal = /^http:\/\/(?:127\.0\.0\.1|localhost)[:/]/.test(pairUrl);
  return [
    ...isTerminal() ? [...lines, ""] : [],
    `To pair a browser, open ${paint("cyan", pairUrl)}`,
    `or type ${paint("bold", code)} into the page. That works once, within ten minutes.`,
    ...isLocal ? [paint("dim", "A phone needs a tunnel to get here: see `handback serve --help`.")] : [],
  ].join("\n");
}
