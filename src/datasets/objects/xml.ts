import { DomUtils, parseDocument } from 'htmlparser2';
import { InputError } from '../../system/errors.js';
import { readText } from '../../system/files.js';

export type Element = ReturnType<typeof DomUtils.findAll>[number];

/** Whether the first element, after any declaration and comments, has this name. */
export function hasRoot(head: string, name: string): boolean {
  const first = /^\s*(?:<[?!][^>]*>\s*)*<([\w:-]+)/.exec(head.replace(/<!--.*?-->/gs, ''));
  return first?.[1].toLowerCase() === name;
}

export async function readRoot(file: string, name: string): Promise<Element> {
  const text = await readText(file);
  const options = { xmlMode: true, lowerCaseTags: true, lowerCaseAttributeNames: true };
  const [root] = childrenOf(parseDocument(text, options), name);
  // The parser closes whatever is left open, which would hide the loss of the last objects.
  if (root && new RegExp(`</${name}\\s*>|<${name}\\b[^>]*/>`, 'i').test(text)) return root;
  throw new InputError(`${file}: the file is cut off: copy or export it again`);
}

export function childrenOf(parent: Pick<Element, 'children'> | undefined, name: string): Element[] {
  return DomUtils.getElementsByTagName(name, parent?.children ?? [], false);
}

/** The text of the first child of that name, or `''`. */
export function textOf(parent: Element | undefined, name: string): string {
  return DomUtils.textContent(childrenOf(parent, name).slice(0, 1)).trim();
}
