// The boxes over a page, and dragging them.
import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { areaOf, type Box, type Size } from '../../geometry/box.js';
import { content, placeBox, select, selected } from '../state/actions.js';
import { dragged, type Grip } from '../state/boxes.js';
import { layers, selection, tool, type BoxKind } from '../state/session.js';
import { hueOf } from './labels.js';

const HANDLES: Record<BoxKind, Grip[]> = {
  regions: ['n', 's', 'w', 'e', 'nw', 'ne', 'sw', 'se'],
  entities: ['nw', 'se'],
};
/** A press that moves less than this is a click. */
const CLICK_PIXELS = 4;

interface Drag {
  kind: BoxKind;
  /** Without one, a new box is being drawn. */
  index?: number;
  grip: Grip;
  from: [x: number, y: number];
  start: Box;
  box?: Box;
}

function placed([x1, y1, x2, y2]: Box, { width, height }: Size): Record<string, string> {
  const [left, top] = [x1 / width, y1 / height].map((share) => `${100 * share}%`);
  return {
    left,
    top,
    width: `${(100 * (x2 - x1)) / width}%`,
    height: `${(100 * (y2 - y1)) / height}%`,
  };
}

/** From the side of the question that faces its answer. */
function linkPath([qx1, qy1, qx2, qy2]: Box, [ax1, ay1, ax2, ay2]: Box): string {
  if (ax1 >= qx2) return `M${qx2} ${(qy1 + qy2) / 2}L${ax1} ${(ay1 + ay2) / 2}`;
  const [from, to] = ay1 >= qy1 ? [qy2, ay1] : [qy1, ay2];
  return `M${(qx1 + qx2) / 2} ${from}L${(ax1 + ax2) / 2} ${to}`;
}

function Lines({ page }: { page: Size }): VNode {
  const { words, links, entities = [] } = content.value;
  const outlines = words.map(({ box: [x1, y1, x2, y2] }) => `M${x1} ${y1}H${x2}V${y2}H${x1}Z`);
  return (
    <svg viewBox={`0 0 ${page.width} ${page.height}`} preserveAspectRatio="none">
      {(layers.value.words || tool.value === 'entities') && (
        <path class="words" d={outlines.join('')} />
      )}
      {layers.value.links &&
        links.map((link) => (
          <path
            key={link.join()}
            class="link"
            d={linkPath(entities[link[0]].box, entities[link[1]].box)}
          />
        ))}
    </svg>
  );
}

/** The lists beside the page give the same to a keyboard or a screen reader. */
export function Overlay({ page }: { page: Size }): VNode {
  const root = useRef<HTMLDivElement>(null);
  const drag = useSignal<Drag>();
  useEffect(() => {
    if (!drag.value) root.current?.querySelector('.selected')?.scrollIntoView({ block: 'nearest' });
  }, [selection.value?.kind, selection.value?.index]);

  const frame = (): DOMRect => (root.current as HTMLElement).getBoundingClientRect();
  const begin = (event: PointerEvent, held: Omit<Drag, 'from'>): void => {
    if (event.button !== 0) return;
    event.stopPropagation();
    // A label that is being typed belongs to the box that was selected until now.
    (document.activeElement as HTMLElement | null)?.blur();
    root.current?.setPointerCapture(event.pointerId);
    drag.value = { ...held, from: [event.clientX, event.clientY] };
    if (held.index !== undefined) select(held.kind, held.index);
  };
  const onPointerDown = (event: PointerEvent): void => {
    (document.activeElement as HTMLElement | null)?.blur();
    selection.value = undefined;
    const { left, top, width } = frame();
    const [x, y] = [event.clientX - left, event.clientY - top].map(
      (at) => (at * page.width) / width,
    );
    if (tool.value) begin(event, { kind: tool.value, grip: 'se', start: [x, y, x, y] });
  };
  const onPointerMove = ({ clientX, clientY }: PointerEvent): void => {
    if (!drag.value) return;
    const { from, start, grip, box } = drag.value;
    const [dx, dy] = [clientX - from[0], clientY - from[1]];
    if (!box && Math.hypot(dx, dy) < CLICK_PIXELS) return;
    const scale = page.width / frame().width;
    drag.value = { ...drag.value, box: dragged(start, grip, [dx * scale, dy * scale], page) };
  };
  const onPointerUp = (): void => {
    if (drag.value?.box) placeBox(drag.value.kind, drag.value.box, drag.value.index);
    drag.value = undefined;
  };

  const boxes = (['regions', 'entities'] as const)
    .filter((kind) => layers.value[kind])
    .flatMap((kind) =>
      (content.value[kind] ?? []).map(({ label, box }, index) => ({ kind, index, label, box })),
    )
    // The small ones lie on top, where they can be reached.
    .sort((a, b) => areaOf(b.box) - areaOf(a.box));
  return (
    <div
      ref={root}
      class={tool.value ? 'overlay drawing' : 'overlay'}
      aria-hidden="true"
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onPointerUp={onPointerUp}
      onPointerCancel={() => (drag.value = undefined)}
    >
      {boxes.map(({ kind, index, label, box }) => {
        const isSelected = selected.value?.kind === kind && selected.value.index === index;
        const grab = (grip: Grip) => (event: PointerEvent) =>
          begin(event, { kind, index, grip, start: box });
        return (
          <div
            key={`${kind} ${index}`}
            class={`box ${kind} ${isSelected ? 'selected' : ''}`}
            style={{ ...placed((isSelected && drag.value?.box) || box, page), ...hueOf(label) }}
            data-label={label}
            onPointerDown={grab('nswe')}
          >
            <span class="name">{label}</span>
            {isSelected &&
              HANDLES[kind].map((grip) => (
                <i key={grip} data-grip={grip} onPointerDown={grab(grip)} />
              ))}
          </div>
        );
      })}
      {drag.value?.box && drag.value.index === undefined && (
        <div class="box draft" style={placed(drag.value.box, page)} />
      )}
      <Lines page={page} />
    </div>
  );
}
