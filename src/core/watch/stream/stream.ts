import { mkdirSync } from "node:fs";
import pLimit from "p-limit";
import { logFolder } from "../../edit-log/log";
import type { Checkout } from "../../git/checkout";
import { messageOf } from "../../system/error";
import { atLine, inHunk, step, type Position, type Step } from "../navigation/position";
import { listOperations, openOperation, type Operation } from "./operations";

export interface StreamState {
  /** Oldest first. The same array for as long as the log stays the same. */
  operations: Operation[];
  /** The operation that is shown. It stays even if it is pruned from the log. */
  operation?: Operation;
  /** In that operation's own diff. */
  position?: Position;
  isFollowing: boolean;
  /** Why the log could not be read. */
  problem?: string;
}

/** The agents' operations, and where the user is in them. The keys work as in a `Watch`, with operations as files. */
export class Stream {
  state: StreamState = { operations: [], isFollowing: true };
  readonly folder: string;
  private readonly enqueue = pLimit(1);

  constructor(
    private readonly checkout: Checkout,
    private readonly onChange: () => void,
  ) {
    this.folder = logFolder(checkout.gitDir);
    // A folder that is missing cannot be watched.
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
  }

  refresh(): Promise<void> {
    return this.change(async ({ operations: known, operation, isFollowing }) => {
      const operations = await listOperations(this.checkout, known);
      if (operations.length === known.length && operations.every((it, index) => it === known[index])) {
        return {};
      }
      return { operations, ...((isFollowing || !operation) && (await this.open(operations.at(-1)))) };
    });
  }

  move(kind: Step): Promise<void> {
    return this.change(async ({ operations, operation, position }) => {
      if (!operation || !position) {
        return {};
      }
      const within = step([position.file], position, kind);
      const neighbour = operations[operations.indexOf(operation) + (kind.startsWith("next") ? 1 : -1)];
      const place = within === position ? await this.open(neighbour, kind === "previousHunk") : { position: within };
      return { ...place, isFollowing: false };
    });
  }

  select(id: string, line?: number, side: "before" | "after" = "after"): Promise<void> {
    return this.change(async ({ operations, operation, position }) => {
      if (id !== operation?.id || !position) {
        return { ...(await this.open(operations.find((it) => it.id === id))), isFollowing: false };
      }
      const isEcho = line === undefined || (side === "after" && line === position.line);
      return isEcho ? {} : { position: atLine(position.file, line, side), isFollowing: false };
    });
  }

  pause(): Promise<void> {
    return this.change(() => ({ isFollowing: false }));
  }

  follow(): Promise<void> {
    return this.change(async ({ operations }) => ({ ...(await this.open(operations.at(-1))), isFollowing: true }));
  }

  /** Resolves when every earlier call has taken effect. */
  settled(): Promise<void> {
    return this.enqueue(() => undefined);
  }

  private async open(operation: Operation | undefined, atEnd = false): Promise<Partial<StreamState>> {
    const file = operation && (await openOperation(this.checkout, operation.id));
    return file ? { operation, position: inHunk(file, file.hunks.at(atEnd ? -1 : 0)) } : {};
  }

  private change(next: (state: StreamState) => Partial<StreamState> | Promise<Partial<StreamState>>): Promise<void> {
    return this.enqueue(async () => {
      try {
        this.state = { ...this.state, ...(await next(this.state)), problem: undefined };
      } catch (error) {
        this.state = { ...this.state, problem: messageOf(error) };
      }
      this.onChange();
    });
  }
}
