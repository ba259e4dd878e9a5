export { launcher } from "../lib/base/launcher.ts";
