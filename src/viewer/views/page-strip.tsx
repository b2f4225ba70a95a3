import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { pageIndex, turnTo } from '../state/session.js';
import type { Sheet } from '../state/sheet.js';
import { Icon, Spinner } from './controls.js';

function Thumbnail({ sheet, isShown }: { sheet: Sheet; isShown: boolean }): VNode {
  const { number, picture, pictureError, result, content, correction, isConfirmed } = sheet;
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (isShown) button.current?.scrollIntoView({ block: 'nearest' });
  }, [isShown]);
  const hasFailed = pictureError.value ?? result.value?.error;
  const state = isConfirmed.value ? 'confirmed' : correction.value && 'corrected';
  const label = hasFailed ? 'failed' : content.value.class?.label;
  return (
    <button
      ref={button}
      class="thumbnail"
      aria-current={isShown}
      aria-label={[`Page ${number}`, label, state].filter(Boolean).join(', ')}
      tabIndex={isShown ? 0 : -1}
      onClick={() => turnTo(number - 1)}
    >
      <span class="paper">
        {picture.value && <img src={picture.value.url} alt="" loading="lazy" decoding="async" />}
        {state && (
          <span class={`mark ${state}`} title={state}>
            {state === 'confirmed' && <Icon name="check" />}
          </span>
        )}
      </span>
      <small class={hasFailed ? 'row fault' : 'row'}>
        <b>{number}</b>
        {label ? <span class="cut">{label}</span> : <Spinner />}
      </small>
    </button>
  );
}

export function PageStrip({ sheets }: { sheets: readonly Sheet[] }): VNode {
  return (
    <nav class="page-strip" aria-label="Pages">
      {sheets.map((sheet, index) => (
        <Thumbnail key={index} sheet={sheet} isShown={index === pageIndex.value} />
      ))}
    </nav>
  );
}
