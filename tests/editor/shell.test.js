import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import test from "node:test";
import { openEditor, ROOT } from "./harness.js";

test("an empty folder is offered the samples, and a stopped server is said", async (t) => {
  const editor = await openEditor(t);
  const offer = editor.page.getByRole("button", { name: "Use the samples" });
  await offer.waitFor();
  await editor.page.keyboard.press("2"); // Atlas, which leaves the samples alone.
  await offer.click();
  await offer.waitFor({ state: "hidden" });
  const name = "samples/doll/hat/bow.png";
  assert.deepEqual(readFileSync(editor.path(name)), readFileSync(`${ROOT}/${name}`));
  await editor.stop("SIGKILL");
  await editor.page.locator(".banner").waitFor();
  await editor.start();
});

test("remembered values of the wrong kind give way to the defaults", async (t) => {
  const { page } = await openEditor(t, (editor) => {
    const state = {
      version: 1,
      shell: { tab: "Atlas", offerSamples: false },
      atlas: { drafts: 5, selected: null },
    };
    mkdirSync(editor.path(".sartor"));
    writeFileSync(editor.path(".sartor/editor.json"), JSON.stringify(state));
  });
  await page.getByText("Drop images or folders here").waitFor();
});
