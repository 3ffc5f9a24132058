import { temporaryWorkspace } from '../../support/e2e';
import { OwnProvider } from '../../support/gate/own-provider';

const providers = [];
afterAll(() => {
  for (const provider of providers) provider.close();
});

/**
 * An initialized workspace on a provider of our own. Both last until the test file ends.
 * Its `declare` replaces the HCL. `modules` has the HCL of each local module.
 */
export async function ownSite(definition, hcl, { settings = {}, modules = {}, ...options } = {}) {
  const provider = await OwnProvider.start(definition);
  providers.push(provider);
  const workspace = temporaryWorkspace({ gated: true, ...options });
  const declare = (main) => {
    const files = Object.entries({ ...modules, '.': main }).map(([folder, text]) => [
      `${folder}/main.tf`,
      provider.requirement + text,
    ]);
    workspace.write({ ...Object.fromEntries(files), 'safe-order.json': settings });
  };
  declare(hcl);
  await provider.install(workspace);
  return Object.assign(workspace, { declare });
}
