import { messageOf } from "../../api/source.ts";

/** The latest outcome of some work that is done again whenever its inputs change. */
export class Task<Value> {
  /** The last success, which stays while newer work runs, and if that fails. */
  value?: Value;
  error?: string;
  #inputs: readonly unknown[] = [];
  #running?: object;
  #waiting?: () => Promise<Value>;
  readonly #onSettled: () => void;

  constructor(onSettled: () => void) {
    this.#onSettled = onSettled;
  }

  /** Work waits for that before it, and gives its place to any that comes meanwhile. */
  run(inputs: readonly unknown[], work: () => Promise<Value>): void {
    if (this.isFor(inputs)) return;
    this.#inputs = inputs;
    if (this.#running) this.#waiting = work;
    else void this.#perform(work);
  }

  isFor(inputs: readonly unknown[]): boolean {
    return inputs.every((input, index) => input === this.#inputs[index]);
  }

  get isBusy(): boolean {
    return this.#running !== undefined;
  }

  /** Forgets all, the work under way too. */
  reset(): void {
    this.value = this.error = this.#running = this.#waiting = undefined;
    this.#inputs = [];
  }

  async #perform(work: () => Promise<Value>): Promise<void> {
    const ticket = (this.#running = {});
    const outcome = await work().then(
      (value) => ({ value, error: undefined }),
      (error: unknown) => ({ error: messageOf(error) }),
    );
    if (this.#running !== ticket) return;
    Object.assign(this, outcome);
    const next = this.#waiting;
    this.#running = this.#waiting = undefined;
    if (next) void this.#perform(next);
    this.#onSettled();
  }
}
