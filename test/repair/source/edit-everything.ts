import { editHcl } from '../../../lib/repair/source/hcl-editor';
import { edgesAt } from '../../../lib/repair/source/sites';
import { parseHcl } from '../../../lib/terraform/syntax/hcl';
import { SourceFile } from '../../../lib/terraform/syntax/source-file';

/** Makes the same edits in every resource of a text. */
export function editEverything(text: string, editsAt): string {
  const file = parseHcl(new SourceFile('main.tf', text));
  const sites = file.body.blocks
    .filter(({ type }) => type === 'resource')
    .map((block) => ({ file, block }));
  return editHcl(
    file,
    sites.flatMap((site) => editsAt(site).map((edit) => ({ ...site, ...edit }))),
  );
}

export const addEdge = () => [{ kind: 'edge', to: 'new.edge' }];

export const addTimeout = () => [{ kind: 'timeout', operation: 'create', duration: '60m' }];

export const removeGone = (site) =>
  edgesAt(site)
    .filter(({ to }) => to.startsWith('gone.'))
    .map((edge) => ({ kind: 'stale-edge', ...edge }));
