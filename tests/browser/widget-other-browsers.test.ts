// The main path in Firefox and WebKit. Playwright drives only its own builds of those, so here the
// page drives itself, and reports what it saw in the address of a request.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";

import { findFirefox } from "../../scripts/lib/browsers.js";
import { findProgram } from "../../scripts/lib/programs.js";
import { Folder } from "../support/folder.ts";
import { coursePage, easy, host, tagger, tinyModel } from "./widget-host.ts";

/** Runs in the page. */
async function walkThrough(typed: string): Promise<string[]> {
  const all = (root: ParentNode): Element[] =>
    Array.from(root.querySelectorAll("*")).flatMap((element) => [
      element,
      ...(element.shadowRoot ? all(element.shadowRoot) : []),
    ]);
  const textOf = (element: Element) => element.textContent.replace(/\s+/g, " ").trim();
  async function find(selector: string, text = ""): Promise<HTMLElement> {
    for (;;) {
      const found = all(document).find((at) => at.matches(selector) && textOf(at).includes(text));
      if (found) return found as HTMLElement;
      const problem = all(document).find((at) => at.matches(".error"));
      if (problem) throw new Error(textOf(problem));
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }

  const seen = [textOf(await find("mark b"))];
  const box = (await find("textarea")) as HTMLTextAreaElement;
  box.value = typed;
  box.dispatchEvent(new Event("input"));
  seen.push(textOf(await find("mark > span", "Oslo")));
  (await find("summary", "The trellis")).click();
  (await find("button", "Viterbi")).click();
  seen.push(textOf(await find("p", "one way")));
  return seen;
}

const webKit = process.env.TRELLIS_WEBKIT;
const firefox = findFirefox();
const display = findProgram("xvfb-run");

test.for([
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
])("the main path works in $name", async ({ name, remedy, command }, { skip }) => {
  if (!command) {
    process.stderr.write(`Skipped the widget in ${name}: ${remedy}\n`);
    return skip(remedy);
  }
  const script = `<script type="module">
    const seen = await (${String(walkThrough)})(${JSON.stringify(easy)}).catch(String);
    fetch("/seen/" + encodeURIComponent(JSON.stringify(seen)));
  </script>`;
  const server = await host({
    replies: { "/": { body: coursePage(tagger() + script) }, "/tiny.trellis": { body: tinyModel } },
  });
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
  await expect.poll(report, { timeout: 100_000 }).toBeDefined();
  expect(JSON.parse(decodeURIComponent(report()!.replace("/seen/", "")))).toEqual([
    "ORG",
    "Oslo",
    "There is one way into B-PER at “Ana”.",
  ]);
});
