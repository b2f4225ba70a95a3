// The page, under its toolbar.
import type { VNode } from 'preact';
import {
  LAYERS,
  layers,
  pageIndex,
  sheet,
  showLayer,
  tool,
  turnTo,
  zoom,
  zoomBy,
} from '../state/session.js';
import { IconButton, Message } from './controls.js';
import { Overlay } from './overlay.js';
import { SelectionBar } from './selection-bar.js';
import { capitalised, percent, sentence } from './wording.js';

function Toolbar({ pageCount }: { pageCount: number }): VNode {
  const index = pageIndex.value;
  return (
    <div class="toolbar">
      <div class="row tight">
        <IconButton
          icon="back"
          label="Previous page"
          keys="←"
          disabled={index === 0}
          onClick={() => turnTo(index - 1)}
        />
        <input
          key={index}
          class="page-number"
          aria-label="Page number"
          inputMode="numeric"
          defaultValue={index + 1}
          onChange={({ currentTarget }) => {
            turnTo(Number(currentTarget.value) - 1);
            currentTarget.value = String(pageIndex.value + 1);
          }}
        />
        <small>&nbsp;of {pageCount}</small>
        <IconButton
          icon="onward"
          label="Next page"
          keys="→"
          disabled={index === pageCount - 1}
          onClick={() => turnTo(index + 1)}
        />
      </div>
      <div class="segments" role="group" aria-label="Overlays">
        {LAYERS.map((layer) => (
          <button
            key={layer}
            aria-pressed={layers.value[layer]}
            onClick={() => showLayer(layer, !layers.value[layer])}
          >
            {capitalised(layer)}
          </button>
        ))}
      </div>
      <div class="row tight">
        <IconButton icon="minus" label="Zoom out" keys="−" onClick={() => zoomBy(-1)} />
        <button class="quiet zoom" title="Fit the width (0)" onClick={() => (zoom.value = 1)}>
          {zoom.value === 1 ? 'Fit' : percent(zoom.value)}
        </button>
        <IconButton icon="plus" label="Zoom in" keys="+" onClick={() => zoomBy(1)} />
      </div>
    </div>
  );
}

function Paper(): VNode {
  const { number, picture, pictureError, isReady } = sheet.value ?? {};
  if (pictureError?.value) {
    return (
      <Message icon="alert" title={`Page ${number} cannot be shown`}>
        <p>{sentence(pictureError.value)}</p>
      </Message>
    );
  }
  if (!picture?.value) return <Message title={`Drawing page ${number}`} />;
  const { url, width, height } = picture.value;
  const style = { '--zoom': String(zoom.value), aspectRatio: `${width} / ${height}` };
  return (
    <div class="paper page" style={style}>
      <img src={url} alt={`Page ${number}`} draggable={false} />
      {isReady?.value && <Overlay page={picture.value} />}
    </div>
  );
}

export function Stage({ pageCount }: { pageCount: number }): VNode {
  return (
    <section class="stage" aria-label="Page">
      <Toolbar pageCount={pageCount} />
      <div class="desk" key={pageIndex.value}>
        <Paper />
      </div>
      {tool.value && (
        <p class="selection-bar" role="status">
          Drag over {tool.value === 'regions' ? 'the new region' : 'the new entity’s words'}.
          <kbd>Esc</kbd> cancels.
        </p>
      )}
      <SelectionBar />
    </section>
  );
}
