// How many calls are in flight. An overloaded endpoint takes slots away, and answers give them back.
import PQueue from "p-queue";

/** One slot comes back after each round of answers, or sooner in a large pool, so that a stray refusal costs little. */
const MAX_ANSWERS_PER_SLOT = 20;

export class Slots extends PQueue {
  private answers = 0;

  constructor(private readonly most: number) {
    super({ concurrency: most });
  }

  noteOverload(): void {
    this.concurrency = Math.max(1, this.concurrency - 1);
    this.answers = 0;
  }

  noteAnswer(): void {
    this.answers++;
    if (this.concurrency === this.most || this.answers < Math.min(this.concurrency, MAX_ANSWERS_PER_SLOT)) return;
    this.answers = 0;
    this.concurrency++;
  }
}
