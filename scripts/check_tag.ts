// The release workflow's first step: check_tag.ts TAG OWNER/NAME. It prints the tap as a step output.
import { homebrewTap, repository } from "../lib/base/repository.ts";
import { version } from "../lib/base/version.ts";

const [tag, runningIn] = process.argv.slice(2);
const faults: string[] = [
  ...tag === `v${version}` ? [] : [`The tag is ${tag}, but the version in deno.json is ${version}.`],
  ...runningIn === repository ? [] : [`This is ${runningIn}, but lib/base/repository.ts says ${repository}.`],
];
if (faults.length > 0) {
  console.error(faults.join("\n"));
  process.exit(1);
}
console.log(`tap=${homebrewTap}`);
