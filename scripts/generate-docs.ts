// Generates API.md from the source's comments, docs/rules.md from the rules, and the settings' schema.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { publish } from './generated-files';
import { rulesPage } from './rules-page';
import { settingsJsonSchema } from './settings-json-schema';

execFileSync(process.execPath, ['node_modules/typedoc/bin/typedoc'], { stdio: 'inherit' });

// The signatures already say what these sections would.
const REDUNDANT =
  /^#+ (Extended by|Inherited from|Overrides|Implementation of|Returns)\n\n(.+\n)+\n?/gm;
/** The title of each entry point's page, by the name that TypeDoc gives it. */
const PAGES = { index: 'API', testing: 'cdktf-safe-order/testing' };
const api = Object.entries(PAGES)
  .map(([name, title]) =>
    readFileSync(`.tools/typedoc/${name}.md`, 'utf8').replace(/^# .+/, `# ${title}`),
  )
  .join('\n')
  .replaceAll('(index.md#', '(#')
  .replace(REDUNDANT, '')
  // The bindings describe each argument by a link alone.
  .replace(/Docs at Terraform Registry: \[[^\]]*\]\([^)#]*#(\w+)\)/g, "The provider's `$1`.")
  .replace(/^#+ Get Signature\n\n/gm, '')
  .replace(/\*\*Default\*\* `([^`]+)`/g, '**Default:** $1');

publish(
  { 'API.md': api, 'docs/rules.md': rulesPage(), 'safe-order.schema.json': settingsJsonSchema() },
  'Run `npm run docs` and commit the result.',
);
