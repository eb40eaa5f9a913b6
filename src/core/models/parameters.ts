// Servers differ in the optional parameters that they take. A request goes on without those that are refused.
import { join } from "node:path";
import * as z from "zod/mini";
import { Cache } from "../storage/cache";
import { digest } from "../system/digest";
import { ownFolder } from "../system/home";
import type { Endpoint } from "./endpoint";
import { causeOf } from "./failure";
import type { Reply } from "./model";
import { refusalIn } from "./refusal";

/** Each optional parameter, with the words that name it in a refusal. */
const PARAMETERS = {
  usage: /stream_options|include_usage/,
  temperature: /temperature/i,
  replyLimit: /max_tokens/,
  cache: /prompt_cache|cache_control/,
  schema: /schema|response.?format|text\.format|output_config(?!\.effort)|structured.output|grammar/i,
  /** Asks for any JSON, once the schema is refused. */
  jsonMode: /response.?format|json.(object|mode)/i,
  effort: /effort|reasoning|thinking|output_config/i,
};

export type Parameter = keyof typeof PARAMETERS;
export type Omitted = ReadonlySet<Parameter>;

/** An endpoint with a fresh key, and the optional parameters that must not be sent to it. */
export interface Connection extends Endpoint {
  omitted: Omitted;
}

const NAMES = Object.keys(PARAMETERS) as Parameter[];
/** What to leave out when a refusal names nothing. Usage goes last, because it shows when a prompt was cut. */
const GUESSES: Parameter[][] = [NAMES.filter((name) => name !== "usage"), ["usage"]];
/** These words tell a refusal from a passing fault that happens to name a parameter. */
const REFUSES = /support|invalid|unknown|unrecogni[sz]ed|not (allowed|permitted)|must|conver[st]|pars(e|ing)|compil/i;
/** The server took the schema, and this one reply did not fit it. */
const BAD_REPLY = /json_validate_failed|generated json|(does|did) not match/i;
/** After this time a parameter is tried again, since servers are upgraded. */
const REMEMBER_MS = 7 * 24 * 3600 * 1000;

const savedShape = z.object({ until: z.number(), refused: z.array(z.enum(NAMES)) });

/** The parameters that one model has refused. Those that it named are saved for later runs. */
export class RefusedParameters {
  private readonly store: Cache;
  private readonly key;
  /** Known once a request has been answered. */
  private omitted: Parameter[] | undefined;

  constructor(modelId: string, env: NodeJS.ProcessEnv) {
    this.store = new Cache(join(ownFolder(env), "refused"));
    this.key = { page: digest(modelId), entry: "parameters" };
  }

  /** Sends the request again for as long as there is a parameter to blame. */
  async ask(send: (omitted: Omitted) => Promise<Reply>): Promise<Reply> {
    const omitted = new Set(this.omitted ?? this.saved());
    const named: Parameter[] = [];
    /** These are left out of this request only. */
    const doubtful: Parameter[] = [];
    for (;;) {
      try {
        const reply = await send(omitted);
        this.omitted = [...new Set([...(this.omitted ?? []), ...omitted])].filter((it) => !doubtful.includes(it));
        this.save(named);
        return reply;
      } catch (error) {
        const refusal = refusalIn(error);
        const cause = causeOf(refusal);
        // llama.cpp refuses a parameter with a 500, and LM Studio inside the stream.
        const mayName = ["rejected", "failing", "connection"].includes(cause) && refusal.status <= 501;
        const name = NAMES.find((it) => mayName && !omitted.has(it) && PARAMETERS[it].test(refusal.clues));
        const guesses = cause === "rejected" && !this.omitted ? GUESSES : [];
        const blamed = name ? [name] : guesses.find((guess) => guess.some((it) => !omitted.has(it)));
        if (!blamed) {
          throw error;
        }
        blamed.forEach((it) => omitted.add(it));
        if (name) {
          const isSure = !BAD_REPLY.test(refusal.clues) && (cause === "rejected" || REFUSES.test(refusal.clues));
          (isSure ? named : doubtful).push(name);
        }
      }
    }
  }

  private saved(): Parameter[] {
    const saved = this.store.get(this.key, savedShape);
    return saved && saved.until > Date.now() ? saved.refused : [];
  }

  private save(named: Parameter[]): void {
    const saved = this.saved();
    if (named.some((name) => !saved.includes(name))) {
      this.store.set(this.key, { until: Date.now() + REMEMBER_MS, refused: [...new Set([...saved, ...named])] });
      this.store.save();
    }
  }
}
