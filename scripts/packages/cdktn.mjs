import { readFileSync } from 'node:fs';
import { posix } from 'node:path';

const NULL_BINDINGS = 'node_modules/@cdktf/provider-null';
const NULL_COPY = 'dist/provider-null';

/**
 * `cdktn-safe-order`: the same code, with the fork's names in its imports. It carries a copy of the
 * null bindings that `cdktf-safe-order` uses, so that both write the same resources and provider.
 */
export function cdktnPackage({ manifest, files }) {
  const onCdktn = [...files, ...nullBindings()].map(([path, bytes]) => [
    path,
    /\.(js|ts|md)$/.test(path) ? importingCdktn(path, bytes.toString()) : bytes,
  ]);
  return {
    manifest: {
      ...manifest,
      name: 'cdktn-safe-order',
      description: manifest.description.replace('CDK for Terraform', 'CDK Terrain (cdktn)'),
      license: `${manifest.license} AND MPL-2.0`,
      peerDependencies: { cdktn: '>=0.23.0 <0.25.0', constructs: '>=10.6.0 <10.8.0' },
      // Given a range, npm would hold every app to the one cdktn that the newest bindings ask for.
      peerDependenciesMeta: { '@cdktn/provider-azurerm': { optional: true } },
    },
    files: new Map(onCdktn),
  };
}

function nullBindings() {
  const modules = ['provider', 'resource'].flatMap((name) =>
    ['index.js', 'index.d.ts'].map((file) => `lib/${name}/${file}`),
  );
  return ['LICENSE', ...modules].map((path) => [
    `${NULL_COPY}/${path}`,
    readFileSync(`${NULL_BINDINGS}/${path}`),
  ]);
}

function importingCdktn(path, text) {
  const nullCopy = path.startsWith('dist/')
    ? `./${posix.relative(posix.dirname(path), NULL_COPY)}`
    : '@cdktn/provider-null';
  return text
    .replace(/(?<=(from |require\(|import\()['"])cdktf(?=(-safe-order)?['"/])/g, 'cdktn')
    .replace(/(?<=['"])@cdktf\/provider-null/g, nullCopy)
    .replace(/(?<=['"])@cdktf\/provider-/g, '@cdktn/provider-');
}
