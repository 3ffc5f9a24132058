// Installs the tools before jest starts its workers, and prints what is still missing.
import { azuriteProgram } from './gate/lock-stores';
import { whyNoGateTools } from './gate/tools';
import { ENGINE_NAMES, requireEngine } from './terraform/toolchain';
import { whyUnavailable } from './testbed';

for (const name of ENGINE_NAMES) {
  const problem = whyUnavailable(name);
  if (problem) {
    console.log(`End-to-end tests on ${name} are skipped: ${problem}`);
  } else {
    const { version, executable } = requireEngine(name);
    console.error(`Using ${name} ${version} (${executable})`);
  }
}

const noTools = whyUnavailable() === undefined && whyNoGateTools();
if (noTools) console.log(`The gate's tests on further programs are skipped: ${noTools}`);
if (noTools === undefined) azuriteProgram();
