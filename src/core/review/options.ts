import type { Source } from "../git/change";
import type { AskerOptions } from "../models/asker";
import type { Model } from "../models/model";
import type { Finding } from "./findings/finding";
import type { CacheOptions } from "./requests/open-cache";
import type { SelectOptions } from "./select/select";

export interface ReviewOptions extends SelectOptions, CacheOptions, Omit<AskerOptions, "requestLimit"> {
  source: Source;
  model: Model | undefined;
  /** To be shown with the result's own. */
  notices?: string[];
  maxBytes?: number;
  /** Shows the model no file outside the change, but for those that a rule names. */
  changedFilesOnly?: boolean;
  /** Gives every finding of the model a second look. */
  verify?: boolean;
  /** A review of old commits. Its findings are not kept for `dismiss`, `learn` or the rules' statistics. */
  isReplay?: boolean;
  /** Called once for each of the result's findings, as soon as it is known. */
  onFindings?: (findings: Finding[]) => void;
}
