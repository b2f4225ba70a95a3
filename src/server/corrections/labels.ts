// What the viewer and the server both know of labels. It has no imports, as it is in the viewer's bundle.

/** The parts of a page that are corrected, and trained on, each by itself. */
export const LESSONS = ['class', 'regions', 'entities', 'fields'] as const;
export type Lesson = (typeof LESSONS)[number];

const LONGEST_LABEL = 100;

export function labelFault(label: string): string | undefined {
  if (label.trim() === '') return 'a label cannot be empty';
  if (label.length > LONGEST_LABEL) return `a label has at most ${LONGEST_LABEL} characters`;
  if (/\p{Cc}/u.test(label)) return 'a label cannot hold a control character';
  // A spreadsheet would take it for a formula, and an escape would change it for training.
  return /^\s*[=+@-]/.test(label) ? 'a label cannot start with =, +, - or @' : undefined;
}
