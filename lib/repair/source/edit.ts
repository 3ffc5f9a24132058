import type { Anchor } from '../edits';
import type { Operation } from '../../hazards/rule';
import { groupBy } from '../../terraform/collections';
import type { BlockSyntax, FileSyntax, Span } from '../../terraform/syntax/tree';

/** A block as one file has it, without its overrides. */
export interface Site {
  readonly file: FileSyntax;
  readonly block: BlockSyntax;
}

/**
 * One change to one file, whatever its syntax. Addresses are those within the module. The edits of
 * one pass over a file all add, all remove or all rename.
 */
export type Edit = Addition | Removal | Renaming;

export type Addition =
  | (Site & { readonly kind: 'edge'; readonly to: string })
  | (Site & { readonly kind: 'timeout'; readonly operation: Operation; readonly duration: string })
  /** `on` is the expression whose value is locked. */
  | (Site & { readonly kind: 'lock'; readonly on: Span })
  | (Site & { readonly kind: 'anchor-update'; readonly anchor: Anchor })
  /** An argument of a module call, whose value is a list of `to`. */
  | (Site & { readonly kind: 'argument'; readonly name: string; readonly to: string })
  | NewVariable
  | NewList
  | NewAnchor;

export interface NewVariable {
  readonly kind: 'variable';
  readonly file: FileSyntax;
  readonly name: string;
  readonly description: string;
}

/** A local that lists some blocks. */
export interface NewList {
  readonly kind: 'list';
  readonly file: FileSyntax;
  readonly name: string;
  readonly edges: readonly string[];
}

export interface NewAnchor {
  readonly kind: 'anchor';
  readonly file: FileSyntax;
  readonly anchor: Anchor;
  readonly edges: readonly string[];
  /** Whether a JSON file gains the null provider in `required_providers`. Terraform infers it. */
  readonly requiresProvider: boolean;
}

export type Removal =
  | (Site & { readonly kind: 'stale-edge'; readonly entry: Span; readonly to: string })
  | (Site & { readonly kind: 'stale-anchor' });

/** A `depends_on` entry whose target has a new address. */
export type Renaming = Site & {
  readonly kind: 'moved-edge';
  readonly entry: Span;
  readonly to: string;
};

export function ofKind<K extends Edit['kind']>(edits: readonly Edit[], kind: K) {
  return edits.filter((edit): edit is Extract<Edit, { kind: K }> => edit.kind === kind);
}

/** The edits of each block of one file. */
export function byBlock(edits: readonly Edit[]): [BlockSyntax, Edit[]][] {
  const groups = groupBy(edits, (edit) => ('block' in edit ? edit.block.start : undefined));
  return [...groups.values()].flatMap((own) =>
    own[0] && 'block' in own[0] ? [[own[0].block, own] satisfies [BlockSyntax, Edit[]]] : [],
  );
}
