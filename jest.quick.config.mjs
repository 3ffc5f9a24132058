// The tier that runs in under a minute, and needs no engine, provider or network.
import whole from './jest.config.mjs';

export default {
  ...whole,
  testPathIgnorePatterns: ['<rootDir>/test/(e2e|package|fallback/runner)/', '\\.slow\\.test\\.ts$'],
  globals: { QUICK_TIER: true },
  // Jest would leave one core idle, which on a small machine is half of them.
  maxWorkers: '100%',
};
