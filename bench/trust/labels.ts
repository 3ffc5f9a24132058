import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sortedUnique } from '../../lib/terraform/collections';

/** A root module in one of the repositories. */
export interface Site {
  /** `owner/name`, which lies in the folder `owner+name`. */
  readonly repo: string;
  readonly folder: string;
}

export interface FindingLabel extends Site {
  readonly rule: string;
  readonly addresses: readonly string[];
  /** Only `true` is real. */
  readonly label: 'true' | 'harmless' | 'false';
  /** It is real, but time usually covers it, or the repository's history speaks against it. */
  readonly unlikely?: boolean;
}

/** A `depends_on` entry that an author wrote, and that a rule should ask for. */
export interface EdgeLabel extends Site {
  readonly edge: { readonly from: string; readonly dependsOn: string };
}

export interface Labels {
  readonly findings: readonly FindingLabel[];
  readonly edges: readonly EdgeLabel[];
}

/** The labels of several folders, taken together. */
export function readLabels(folders: readonly string[]): Labels {
  const listsIn = <T>(name: string) =>
    folders
      .map((folder) => join(folder, name))
      .filter((path) => existsSync(path))
      .flatMap((path) => JSON.parse(readFileSync(path, 'utf8')) as T[]);
  const labels = {
    findings: listsIn<FindingLabel>('findings.json'),
    edges: listsIn<EdgeLabel>('edges.json'),
  };
  if (labels.findings.length + labels.edges.length === 0)
    throw new Error(
      `There are no labels in a findings.json or edges.json in ${folders.join(', ')}.`,
    );
  return labels;
}

export function pathOf(estates: string, { repo, folder }: Site): string {
  return join(estates, repo.replace('/', '+'), folder);
}

/** Every folder that holds Terraform files. */
export function sitesIn(estates: string): Site[] {
  const files = readdirSync(estates, { recursive: true, encoding: 'utf8' })
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => /\/.*\.tf(\.json)?$/.test(path) && !path.includes('/.terraform/'));
  return sortedUnique(files.map(dirname)).map((path) => {
    const [repository, ...below] = path.split('/');
    return { repo: repository.replace('+', '/'), folder: below.join('/') || '.' };
  });
}
