// Which secrets a past session gave to the model.
import { findSecrets } from "../base/find_secrets.ts";
import { isNamed } from "../base/names.ts";
import { type Secret, stringsIn } from "../base/secret_values.ts";
import type { Tool } from "../model/event.ts";
import type { SecretFinder } from "../model/secrets.ts";

const MAX_REMEMBERED = 500;

/** Finds each value once. The project's files are gone, so only shapes and names tell a secret. */
export class PastSecrets implements SecretFinder {
  readonly found: Secret[] = [];
  readonly #written: Tool[] = [];

  constructor(readonly ignore: readonly string[]) {}

  known(): Secret[] {
    return this.found;
  }

  async find(...[text, reading]: Parameters<SecretFinder["find"]>): Promise<Secret[]> {
    const fresh = (await findSecrets(text, [], reading)).filter(({ name, value }) =>
      !this.ignore.some((pattern) => isNamed(name, pattern)) && !this.found.some((one) => one.value === value) &&
      !this.#written.some((tool) => stringsIn(tool).some((words) => words.includes(value)))
    );
    this.found.push(...fresh);
    return fresh;
  }

  /** What the model has written, it knew already. */
  noteWritten(tool: Tool): void {
    if (this.#written.push(tool) > MAX_REMEMBERED) this.#written.shift();
  }
}
