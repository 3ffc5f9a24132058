const FLOW_LIST = /\btags"?:\s*\[([^[\]{}]*)\]/g;
const BLOCK_LIST = /^[ \t]*tags:[ \t]*\r?\n((?:[ \t]*- [^\n]*(?:\n|$))+)/gm;

/**
 * The tags of the operations in an OpenAPI definition, in JSON or YAML. Both write them as a list
 * of plain strings, which spares the package a YAML parser.
 */
export function tagsIn(definition: string): string[] {
  const items = [
    ...Array.from(definition.matchAll(FLOW_LIST), ([, list = '']) => list.split(',')),
    ...Array.from(definition.matchAll(BLOCK_LIST), ([, list = '']) => list.split('\n')),
  ];
  const tags = items.flat().map((item) => item.trim().replace(/^(- +(name: +)?)?["']?|["']$/g, ''));
  return [...new Set(tags)].filter((tag) => tag !== '');
}
