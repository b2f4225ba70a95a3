// A page's Markdown. It is drawn from the blocks that it is written from, so no text is ever parsed.
import { signal, useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { gridOf, type Block } from '../../analysis/outputs/blocks.js';
import { causeOf } from '../../system/errors.js';
import { outputOf } from '../state/outputs.js';
import type { Sheet } from '../state/sheet.js';
import { Message } from './controls.js';
import { sentence } from './wording.js';

const showsSource = signal(false);

function BlockView({ block }: { block: Block }): VNode {
  switch (block.kind) {
    case 'heading':
      return (
        <h3 dir="auto" data-level={block.level}>
          {block.text}
        </h3>
      );
    case 'text':
      return <p dir="auto">{block.lines.join('\n')}</p>;
    case 'item':
      return (
        <p dir="auto" class="item" style={{ '--depth': String(block.depth) }}>
          <span>{block.number === undefined ? '•' : `${block.number}.`}</span>
          {block.lines.join('\n')}
        </p>
      );
    case 'table':
      return (
        <table dir="auto">
          <tbody>
            {gridOf(block.cells).map((row, index) => (
              <tr key={index}>
                {row.map((text) => (index === 0 ? <th>{text}</th> : <td>{text}</td>))}
              </tr>
            ))}
          </tbody>
        </table>
      );
    case 'figure':
      return <figure>{['Figure', ...block.lines].join('\n')}</figure>;
    case 'failure':
      return <p class="fault">{block.text}</p>;
  }
}

async function viewOf(page: Sheet, isSource: boolean, signal: AbortSignal): Promise<VNode> {
  const answer = await outputOf([page], isSource ? 'markdown' : 'blocks', signal);
  const contents = isSource ? await answer.text() : ((await answer.json()) as Block[]);
  if (contents.length === 0) return <p class="empty">This page has no text.</p>;
  if (typeof contents === 'string') return <pre>{contents}</pre>;
  return (
    <div class="prose">
      {contents.map((block, index) => (
        <BlockView key={index} block={block} />
      ))}
    </div>
  );
}

export function MarkdownPanel({ page }: { page: Sheet }): VNode {
  const shown = useSignal(<Message title="Writing" />);
  useEffect(() => {
    const stop = new AbortController();
    void viewOf(page, showsSource.value, stop.signal)
      .catch((error: unknown) => <p class="fault">{sentence(causeOf(error))}</p>)
      .then((view) => {
        if (!stop.signal.aborted) shown.value = view;
      });
    return () => stop.abort();
  }, [page.corrected.value?.regions, showsSource.value]);
  return (
    <>
      <div class="segments" role="group" aria-label="Show the Markdown">
        {[false, true].map((isSource) => (
          <button
            aria-pressed={showsSource.value === isSource}
            onClick={() => (showsSource.value = isSource)}
          >
            {isSource ? 'Source' : 'Rendered'}
          </button>
        ))}
      </div>
      {shown.value}
    </>
  );
}
