import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import MarkdownIt from 'markdown-it';

const markdown = new MarkdownIt({ html: true });

/** The links of some pages in a folder that lead to no file, or to no heading or anchor in it. */
export function deadLinksIn(folder: string, pages: readonly string[]): string[] {
  const anchors = new Map<string, Set<string>>();
  const isAlive = (page: string, link: string) => {
    const [path, fragment] = link.split('#').map(decodeURIComponent);
    const file = path === '' ? join(folder, page) : join(folder, dirname(page), path);
    if (!existsSync(file)) return false;
    if (fragment === undefined || !file.endsWith('.md')) return true;
    if (!anchors.has(file)) anchors.set(file, anchorsIn(readFileSync(file, 'utf8')));
    return anchors.get(file)?.has(fragment);
  };
  return pages.flatMap((page) =>
    linksIn(readFileSync(join(folder, page), 'utf8'))
      .filter((link) => !URL.canParse(link) && !isAlive(page, link))
      .map((link) => `${page}: ${link}`),
  );
}

function linksIn(text: string): string[] {
  return markdown
    .parse(text, {})
    .flatMap((block) => block.children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []);
}

/** As GitHub and npm name headings: in lower case, without punctuation, and numbered if repeated. */
function anchorsIn(text: string): Set<string> {
  const anchors = new Set<string>();
  const tokens = markdown.parse(text, {});
  for (const [index, { type }] of tokens.entries()) {
    if (type !== 'heading_open') continue;
    const slug = (tokens[index + 1].children ?? [])
      .map((token) => (['text', 'code_inline'].includes(token.type) ? token.content : ''))
      .join('')
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-');
    let unique = slug;
    for (let count = 1; anchors.has(unique); count++) unique = `${slug}-${count}`;
    anchors.add(unique);
  }
  for (const [, id] of text.matchAll(/<a id="([^"]+)"/g)) anchors.add(id);
  return anchors;
}
