// Steps that the tests of the Dress tab share.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { press, SARTOR } from "./harness.js";

// Drawing in software costs by the pixel.
export const SMALL = { width: 820, height: 600 };

export const openSlot = (page, slot) =>
  page.locator(".slot .name").getByText(slot, { exact: true }).click();

export async function wear(page, slot, item) {
  await openSlot(page, slot);
  await page.locator(".slot.open .tile").getByText(item, { exact: true }).click();
  await page.locator(".slot.open .worn").getByText(item).waitFor();
}

export async function save(page, button, name) {
  await press(page, button);
  await page.getByLabel("Save as").fill(name);
  await press(page, "Save");
  await page.getByText(`Saved ${name}`).waitFor();
}

export async function choose(page, button, ...names) {
  await press(page, button);
  for (const name of names) {
    await page.locator("dialog").getByLabel(name, { exact: true }).check();
  }
  await press(page, "Choose");
}

// Runs the copied command in a shell. It must make the file that was exported, byte for byte.
export async function assertCommandMakes(editor, exported, { savesLook = false } = {}) {
  const bytes = readFileSync(editor.path(exported));
  await press(editor.page, "Copy command");
  if (savesLook) {
    await press(editor.page, "Save");
  }
  const command = await editor.page.locator("code").textContent();
  await press(editor.page, "Close");
  rmSync(editor.path(exported));
  const script = `sartor() { "$0" "$@"; }; ${command}`;
  execFileSync("sh", ["-c", script, SARTOR], { cwd: editor.folder, stdio: "pipe" });
  assert.ok(bytes.equals(readFileSync(editor.path(exported))), command);
  return command;
}
