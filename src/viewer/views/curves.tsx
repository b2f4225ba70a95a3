import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Curve } from '../../server/runs/curve.js';
import type { RunStatus } from '../../server/runs/run.js';
import { requestJson } from '../state/api.js';
import { scoreLabel } from './wording.js';

const [WIDTH, HEIGHT] = [320, 150];
const [LEFT, RIGHT, TOP, BOTTOM] = [32, WIDTH - 6, 8, HEIGHT - 20];

interface Series {
  name: 'training' | 'validation';
  points: [step: number, value: number][];
}

/** The first of 1, 2, 4, 6, 8, 10, 20... that is not below `value`, so that its half is round too. */
function roundTop(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value || 1));
  return unit * ([1, 2, 4, 6, 8].find((multiple) => multiple * unit >= value) ?? 10);
}

function Chart({ title, series, top }: { title: string; series: Series[]; top?: number }): VNode {
  const all = series.flatMap(({ points }) => points);
  const last = all.reduce((most, [step]) => Math.max(most, step), 1);
  const ceiling = top ?? roundTop(all.reduce((most, [, value]) => Math.max(most, value), 0));
  const y = (value: number): number => BOTTOM - ((BOTTOM - TOP) * value) / ceiling;
  const at = ([step, value]: [number, number]): string =>
    `${LEFT + ((RIGHT - LEFT) * step) / last} ${y(value)}`;
  const latest = series.map(
    ({ name, points }) => `${name} ${points.at(-1)?.[1].toFixed(2) ?? '–'}`,
  );
  return (
    <figure class="chart">
      <figcaption class="row">
        <b class="grow">{title}</b>
        {series.map(({ name }, index) => (
          <small key={name} class={`legend of-${name}`}>
            {latest[index]}
          </small>
        ))}
      </figcaption>
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={`${title} over ${last} steps`}>
        {[0, ceiling / 2, ceiling].map((tick) => (
          <g key={tick}>
            <path class="grid" d={`M${LEFT} ${y(tick)}H${RIGHT}`} />
            <text x={LEFT - 6} y={y(tick) + 3}>
              {Number(tick.toPrecision(2))}
            </text>
          </g>
        ))}
        <text x={RIGHT} y={HEIGHT - 4}>
          step {last}
        </text>
        {series.map(({ name, points }) =>
          points.length === 0 ? null : (
            <g key={name} class={`of-${name}`}>
              <path class="line" d={`M${points.map(at).join('L')}`} />
              <path class="line dot" d={`M${points.map(at).at(-1)}h0`} />
            </g>
          ),
        )}
      </svg>
    </figure>
  );
}

/** Follows a run's log. */
export function Curves({ run }: { run: RunStatus }): VNode | null {
  const curve = useSignal<Curve>({ points: [] });
  useEffect(() => {
    // The overview tells of a server that has gone, and the curve may stay as it was.
    requestJson<Curve>(`viewer/runs/${run.id}/curve`).then(
      (answer) => (curve.value = answer),
      () => undefined,
    );
  }, [run.state, run.progress?.done]);
  const { points, scoreName } = curve.value;
  if (points.length === 0) return null;
  const seriesOf = (name: Series['name'], column: keyof Curve['points'][number]): Series => ({
    name,
    points: points.flatMap(({ step, [column]: value }) =>
      value === undefined ? [] : [[step, value]],
    ),
  });
  return (
    <div class="charts">
      <Chart
        title="Loss"
        series={[seriesOf('training', 'loss'), seriesOf('validation', 'validationLoss')]}
      />
      {scoreName && (
        <Chart
          title={`Score: ${scoreLabel(scoreName)}`}
          series={[seriesOf('validation', 'score')]}
          top={1}
        />
      )}
    </div>
  );
}
