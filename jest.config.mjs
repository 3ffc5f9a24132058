export default {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2022' } }] },
  moduleNameMapper: { '^cdktf-safe-order(/testing)?$': '<rootDir>/lib$1/index.ts' },
  testTimeout: 60_000,
};
