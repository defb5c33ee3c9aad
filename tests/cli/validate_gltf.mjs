// Prints the Khronos validator's errors for each file, and fails if there are any.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

const validator = createRequire(path.resolve(process.env.PEER_MODULES, 'index.js'))('gltf-validator');

for (const file of process.argv.slice(2)) {
  const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(file)));
  for (const { code, pointer } of issues.messages.filter((message) => message.severity === 0)) {
    console.log(`${file}: ${code} at ${pointer}`);
    process.exitCode = 1;
  }
}
