// Prints each error that the Khronos validator finds in the files named, and fails if there is one.
// The files name no others. PEER_MODULES is the folder that scripts/install-peers prints.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

const validator = createRequire(path.resolve(process.env.PEER_MODULES, 'index.js'))('gltf-validator');

for (const file of process.argv.slice(2)) {
  const report = await validator.validateBytes(new Uint8Array(readFileSync(file)), { maxIssues: 0 });
  for (const issue of report.issues.messages.filter((message) => message.severity === 0)) {
    console.log(`${file}: ${issue.pointer}: ${issue.message}`);
    process.exitCode = 1;
  }
}
