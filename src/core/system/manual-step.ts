import { KanzakiError } from "./error";

/** The review could not be installed. The message says where the user must add `lines`. */
export class ManualStep extends KanzakiError {
  constructor(
    message: string,
    readonly lines: string,
  ) {
    super("bad-input", message);
  }
}
