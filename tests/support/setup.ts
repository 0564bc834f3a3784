// Runs before each test file.
import { expect } from "vitest";

// Vitest compares bytes one by one, as it would any values, which takes seconds for a model.
expect.addEqualityTesters([
  (first: unknown, second: unknown) =>
    first instanceof Uint8Array && second instanceof Uint8Array
      ? Buffer.compare(first, second) === 0
      : undefined,
]);
