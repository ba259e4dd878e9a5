import { startV1 } from "./plugin_v1.ts";
import { startV2 } from "./plugin_v2.ts";

// OpenCode 1 calls `server`, and OpenCode 2 calls `setup`.
export default { id: "handback", server: startV1, setup: startV2 };
