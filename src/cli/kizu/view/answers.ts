import { AnswerList, type Answer } from "../../../core/scars";
import { pathFrom } from "../../../core/system/files";
import type { Watch } from "../../../core/watch";

/** An answer from before the view opened is shown at once only if it is this recent. */
const RECENT_MS = 60 * 60_000;
/** An agent may write a file many times a second. */
const PAUSE_MS = 100;

/** The latest answers to scars, and the one of them that is on screen. */
export class Answers {
  /** The latest first. */
  all: Answer[] = [];
  private shownId: string | undefined;
  private readonly list: AnswerList;
  private readonly touched = new Set<string>();
  private timer: NodeJS.Timeout | undefined;
  private updating = Promise.resolve();

  constructor(
    private readonly watch: Watch,
    private readonly onChange: () => void,
  ) {
    this.list = new AnswerList(watch.repository);
    this.updateSoon();
  }

  get shown(): Answer | undefined {
    return this.all.find(({ id }) => id === this.shownId);
  }

  /** Shows the latest answer, or else the one before the shown one. */
  showNext(): void {
    const index = this.all.findIndex(({ id }) => id === this.shownId);
    this.shownId = (this.all[index + 1] ?? this.all[0])?.id;
  }

  hide(): void {
    this.shownId = undefined;
  }

  /** Takes the absolute path of a file or folder that changed. */
  report(absolute: string): void {
    const path = pathFrom(this.watch.repository.root, absolute);
    const touched = this.all.filter((answer) => path === "" || `${answer.path}/`.startsWith(`${path}/`));
    touched.forEach((answer) => this.touched.add(answer.path));
    if (touched.length > 0 || path === "") {
      this.updateSoon();
    }
  }

  updateSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.updating = this.updating.then(() => this.update());
    }, PAUSE_MS);
  }

  private async update(): Promise<void> {
    const touched = [...this.touched];
    this.touched.clear();
    // The diff reports damaged records.
    const all = await this.list.update(touched).catch(() => []);
    const arrived = all.filter(
      ({ id, resolvedAt = "" }) =>
        Date.now() - Date.parse(resolvedAt) < RECENT_MS &&
        !this.all.some((known) => known.id === id && known.resolvedAt === resolvedAt),
    );
    this.all = all;
    // Agents answer several scars in a row, and an unreverted reject matters most.
    const candidates = [...arrived, this.shown].flatMap((answer) => answer ?? []);
    if (arrived.length > 0) {
      this.shownId = (candidates.find(({ isUnreverted }) => isUnreverted) ?? arrived[0])?.id;
    }
    this.onChange();
  }
}
