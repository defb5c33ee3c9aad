// Starts `sartor edit` on a scratch folder, and opens its page in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";
import { launchChromium } from "../engines/chromium.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const SARTOR = path.resolve(ROOT, process.env.SARTOR_BUILD ?? "build", "sartor");

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

class Editor {
  folder = mkdtempSync(path.join(tmpdir(), "sartor-"));
  errors = [];

  path(name) {
    return path.join(this.folder, name);
  }

  // Runs the command in the folder, and returns what it printed.
  sartor(...words) {
    return execFileSync(SARTOR, words, { cwd: this.folder, encoding: "utf8", stdio: "pipe" });
  }

  async start() {
    const words = ["edit", this.folder, "--no-open", "--port", "0", "--quiet"];
    this.server = spawn(SARTOR, words, { stdio: ["ignore", "pipe", "inherit"] });
    const [url] = await once(createInterface(this.server.stdout), "line");
    await this.page.goto(url);
    await this.page.locator("header").waitFor();
  }

  async stop(signal = "SIGTERM") {
    const ended = once(this.server, "exit");
    return this.server.kill(signal) ? (await ended)[0] : this.server.exitCode;
  }

  // Waits until the page has no call under way.
  async idle() {
    await this.page.locator("body:not([aria-busy=true])").waitFor();
  }
}

// `copies` maps a path in the folder to one from the project's root, or is a function that fills
// the folder. The test fails if the page throws, or the server does not end cleanly.
export async function openEditor(test, copies = {}, viewport = { width: 1280, height: 720 }) {
  const editor = new Editor();
  if (typeof copies === "function") {
    copies(editor);
  }
  for (const [to, from] of Object.entries(copies)) {
    cpSync(path.resolve(ROOT, from), editor.path(to), { recursive: true });
  }
  editor.page = await browser.newPage({ viewport });
  // WebGL is drawn in software here, which a busy machine makes very slow.
  editor.page.setDefaultTimeout(90_000);
  editor.page.on("pageerror", (error) => editor.errors.push(error));
  test.after(async () => {
    await editor.page.close();
    const code = await editor.stop();
    rmSync(editor.folder, { recursive: true });
    assert.deepEqual(editor.errors, []);
    assert.equal(code, 0);
  });
  await editor.start();
  return editor;
}
