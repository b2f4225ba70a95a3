import type { VNode } from 'preact';
import type { OutputFormat } from '../../analysis/outputs/catalogue.js';
import type { OpenDocument } from '../state/open-document.js';
import { download } from '../state/outputs.js';
import { attempt } from '../state/server.js';
import { Icon } from './controls.js';

const CHOICES: [OutputFormat, what: string, kind: string][] = [
  ['json', 'Everything', 'JSON'],
  ['markdown', 'Text', 'Markdown'],
  ['html', 'Text and figures', 'HTML'],
  ['tables', 'Tables', 'CSV'],
  ['fields', 'Fields', 'CSV'],
  ['coco', 'Regions', 'COCO'],
];

export function Downloads({ shown }: { shown: OpenDocument }): VNode {
  const isWhole = shown.pagesRead.value === shown.sheets.length;
  return (
    <>
      <button
        popovertarget="downloads"
        disabled={!isWhole}
        title={isWhole ? undefined : 'Once every page is read'}
      >
        <Icon name="download" /> Download
      </button>
      <div id="downloads" class="card menu" popover="auto">
        {CHOICES.map(([format, what, kind]) => (
          <button
            key={format}
            class="quiet entry"
            popovertarget="downloads"
            onClick={() => attempt(() => download(shown, format))}
          >
            <span class="cut">{what}</span> <small>{kind}</small>
          </button>
        ))}
      </div>
    </>
  );
}
