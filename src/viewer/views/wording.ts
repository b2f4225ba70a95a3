export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** One of the server's messages, which are written to follow a colon. */
export const sentence = (text: string): string => capitalised(text).replace(/(?<![.?])$/, '.');

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const scoreLabel = (name: string): string => ({ map: 'mAP', f1: 'F1' })[name] ?? name;

export const percent = (share: number): string => `${Math.round(100 * share)}%`;

export const when = (time: string): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
