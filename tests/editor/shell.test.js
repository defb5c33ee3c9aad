import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { openEditor, ROOT } from "./harness.js";

test("an empty folder is offered the samples, and a stopped server is said", async (t) => {
  const editor = await openEditor(t);
  const offer = editor.page.getByRole("button", { name: "Use the samples" });
  await offer.click();
  await offer.waitFor({ state: "hidden" });
  const name = "samples/doll/hat/bow.png";
  assert.deepEqual(readFileSync(editor.path(name)), readFileSync(`${ROOT}/${name}`));
  await editor.stop("SIGKILL");
  await editor.page.locator(".banner").waitFor();
  await editor.start();
});
