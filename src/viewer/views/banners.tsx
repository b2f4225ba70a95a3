import type { ComponentChildren, VNode } from 'preact';
import { saveFailure, settleConflict } from '../state/saving.js';
import { attempt, notice, outage, overview } from '../state/server.js';
import { opened, openFile } from '../state/session.js';
import { Icon, IconButton } from './controls.js';
import { sentence } from './wording.js';

function Banner({ text, children }: { text: string; children?: ComponentChildren }): VNode {
  return (
    <div class="banner" role="alert">
      <Icon name="alert" />
      <p>{text}</p>
      {children}
    </div>
  );
}

function SaveBanner(): VNode | null {
  if (!saveFailure.value) return null;
  const { sheet, cause, isConflict } = saveFailure.value;
  const settle = (winner: 'here' | 'there') => () => attempt(() => settleConflict(sheet, winner));
  const text = `Not saved. ${sentence(cause)}`;
  if (!isConflict) return <Banner text={`${text} Keep this window open: it tries again.`} />;
  return (
    <Banner text={text}>
      <button onClick={settle('here')}>Keep this version</button>
      <button onClick={settle('there')}>Load the other</button>
    </Banner>
  );
}

/** What has gone wrong, above whatever is shown. */
export function Banners(): VNode {
  const shown = opened.value;
  const failure = shown?.failure.value;
  const gone = overview.value && !saveFailure.value && !failure && outage.value;
  return (
    <div>
      <SaveBanner />
      {gone && <Banner text={sentence(gone)} />}
      {failure && (
        <Banner text={`Not every page was read. ${sentence(failure)}`}>
          <button onClick={() => openFile(shown.upload.file, shown.upload.password)}>
            Try again
          </button>
        </Banner>
      )}
      {notice.value && notice.value !== outage.value && (
        <Banner text={sentence(notice.value)}>
          <IconButton icon="close" label="Dismiss" onClick={() => (notice.value = undefined)} />
        </Banner>
      )}
    </div>
  );
}
