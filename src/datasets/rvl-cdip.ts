/** RVL-CDIP's classes, in the order of the numbers in its label lists. */
export const RVL_CDIP_LABELS: readonly string[] = [
  'letter',
  'form',
  'email',
  'handwritten',
  'advertisement',
  'scientific_report',
  'scientific_publication',
  'specification',
  'file_folder',
  'news_article',
  'budget',
  'invoice',
  'presentation',
  'questionnaire',
  'resume',
  'memo',
];
