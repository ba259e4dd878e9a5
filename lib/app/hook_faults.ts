import * as v from "valibot";
import { type InternalError, recentInternalErrors } from "../store/internal_errors.ts";
import { storelessOperation } from "./operation.ts";
import { internal } from "./schemas.ts";

/** Our own errors of the last day, oldest first. */
export const hookFaults = storelessOperation({
  name: "hookFaults",
  input: v.object({}),
  output: v.array(internal<InternalError>()),
  caller: "anyone",
  run: ({ dir, clock }) => recentInternalErrors(dir, clock()),
});
