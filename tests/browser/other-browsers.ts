// Firefox and WebKit. Playwright drives only its own builds of those, so here the page drives
// itself, and reports what it saw in the address of a request.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, type TestContext } from "vitest";

import { findFirefox } from "../../scripts/lib/browsers.js";
import { findProgram } from "../../scripts/lib/programs.js";
import { Folder } from "../support/folder.ts";
import type { TestServer } from "../support/server.ts";

const webKit = process.env.TRELLIS_WEBKIT;
const firefox = findFirefox();
const display = findProgram("xvfb-run");

export const otherBrowsers = [
  {
    name: "Firefox",
    remedy: "install it, or set TRELLIS_FIREFOX",
    command: firefox && [firefox, "--headless", "--no-remote", "--profile", "."],
  },
  {
    name: "WebKit",
    remedy: "install xvfb, and set TRELLIS_WEBKIT to WebKitGTK's MiniBrowser",
    command: webKit && display && [display, "--auto-servernum", webKit],
  },
];

/** Runs in the page. What it finds may be inside any shadow root or frame. */
function pageTools() {
  const all = (root?: ParentNode | null): Element[] =>
    Array.from(root?.querySelectorAll("*") ?? []).flatMap((element) => [
      element,
      ...all(element.shadowRoot ?? (element as HTMLIFrameElement).contentDocument),
    ]);
  const textOf = (element: Element) => element.textContent.replace(/\s+/g, " ").trim();
  async function find(selector: string, text = ""): Promise<HTMLElement> {
    for (const deadline = Date.now() + 60_000; Date.now() < deadline;) {
      const found = all(document).find((at) => at.matches(selector) && textOf(at).includes(text));
      if (found) return found as HTMLElement;
      const problem = all(document).find((at) => at.matches(".error"));
      if (problem) throw new Error(textOf(problem));
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
    throw new Error(`There is no ${selector} with "${text}"`);
  }
  return { find, textOf };
}

export type PageTools = ReturnType<typeof pageTools>;

/** HTML that runs `walk` in the page, where it knows nothing but its arguments. */
export function selfDriving(walk: (tools: PageTools) => Promise<unknown>): string {
  return `<script type="module">
    const seen = await (${String(walk)})((${String(pageTools)})()).catch(String);
    fetch("/seen/" + encodeURIComponent(JSON.stringify(seen)));
  </script>`;
}

/** Opens the server's front page, and returns what the walk in it returned. */
export async function seenIn(
  { name, remedy, command }: (typeof otherBrowsers)[number],
  server: TestServer,
  skip: TestContext["skip"],
): Promise<unknown> {
  if (!command) {
    process.stderr.write(`Skipped a test in ${name}: ${remedy}\n`);
    return skip(remedy);
  }
  const home = new Folder();
  const browser = spawn(command[0]!, [...command.slice(1), server.origin], {
    cwd: home.root,
    env: { ...process.env, HOME: home.root },
    stdio: "ignore",
    detached: true,
  });
  const closed = once(browser, "close");
  onTestFinished(async () => {
    if (browser.exitCode === null) process.kill(-browser.pid!, "SIGKILL");
    await closed;
    home.remove();
  });
  const report = () => server.requests.find((path) => path.startsWith("/seen/"));
  await expect.poll(report, { timeout: 110_000 }).toBeDefined();
  return JSON.parse(decodeURIComponent(report()!.replace("/seen/", "")));
}
