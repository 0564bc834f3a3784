import type { Sandbox } from "./sandbox.ts";

/** The decoders that seek the best labels under rules. Without HiGHS, says that ilp is skipped. */
export function solversOf(sandbox: Sandbox, model: string): ("ilp" | "bp" | "dual")[] {
  const { stderr } = sandbox.run(["tag", model, "--decoder", "ilp"]);
  if (!stderr.includes("needs HiGHS")) return ["ilp", "bp", "dual"];
  process.stderr.write(`Skipped the tests of ilp: ${stderr}`);
  return ["bp", "dual"];
}
