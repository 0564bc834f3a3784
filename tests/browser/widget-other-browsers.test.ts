// The widget's main path in Firefox and WebKit.
import { expect, test } from "vitest";

import { otherBrowsers, type PageTools, seenIn, selfDriving } from "./other-browsers.ts";
import { coursePage, host, tagger, tinyModel } from "./widget-host.ts";

async function walkThrough({ find, textOf }: PageTools): Promise<string[]> {
  const seen = [textOf(await find("mark b"))];
  const box = (await find("textarea")) as HTMLTextAreaElement;
  box.value = "Ana saw Oslo.";
  box.dispatchEvent(new Event("input"));
  seen.push(textOf(await find("mark > span", "Oslo")));
  (await find("summary", "The trellis")).click();
  (await find("button", "Viterbi")).click();
  seen.push(textOf(await find("p", "one way")));
  return seen;
}

test.for(otherBrowsers)("the main path works in $name", async (browser, { skip }) => {
  const body = coursePage(tagger() + selfDriving(walkThrough));
  const server = await host({ replies: { "/": { body }, "/tiny.trellis": { body: tinyModel } } });
  expect(await seenIn(browser, server, skip)).toEqual([
    "ORG",
    "Oslo",
    "There is one way into B-PER at “Ana”.",
  ]);
});
