// Small parts that every view uses.
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

/** Strokes on a grid of 20. */
const ICONS = {
  back: 'M12 5l-5 5 5 5',
  onward: 'M8 5l5 5-5 5',
  plus: 'M10 4v12M4 10h12',
  minus: 'M4 10h12',
  undo: 'M7 4L3 8l4 4M3 8h9a4 4 0 010 8H9',
  redo: 'M13 4l4 4-4 4M17 8H8a4 4 0 000 8h3',
  check: 'M4 10.5l4 4 8-9',
  close: 'M5 5l10 10M15 5L5 15',
  bin: 'M4 6h12M8 6V4h4v2M5.5 6l.7 10h7.6l.7-10',
  download: 'M10 3v10M6 9l4 4 4-4M4 16.5h12',
  file: 'M5 2.5h6.5L15.5 6.5v11H5zM11 2.5V7h4.5M7.5 11h5M7.5 14h5',
  alert: 'M10 3l8 14H2zM10 8.5v3.5M10 14.5v.1',
  lock: 'M5 9h10v8H5zM7 9V6.5a3 3 0 016 0V9',
  curve: 'M3 3v14h14M6 6c2 6 4 7.5 10 8',
};

export type IconName = keyof typeof ICONS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  /** A shortcut, for the tooltip. */
  keys?: string;
  disabled?: boolean;
  onClick: () => void;
}

export function IconButton({ icon, label, keys, ...rest }: IconButtonProps): VNode {
  const title = keys ? `${label} (${keys})` : label;
  return (
    <button type="button" class="quiet square" aria-label={label} title={title} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

export const Spinner = (): VNode => <span class="spinner" aria-hidden="true" />;

interface MessageProps {
  icon?: IconName;
  title: string;
  children?: ComponentChildren;
}

/** Fills a place that has nothing else to show. Without an icon, it is waiting. */
export function Message({ icon, title, children }: MessageProps): VNode {
  const isAlert = icon === 'alert';
  return (
    <div class={isAlert ? 'message bad' : 'message'} role={isAlert ? 'alert' : 'status'}>
      {icon ? <Icon name={icon} /> : <Spinner />}
      <h2>{title}</h2>
      {children}
    </div>
  );
}

interface SecretFormProps {
  label: string;
  error?: string;
  onSubmit: (secret: string) => void;
}

export function SecretForm({ label, error, onSubmit }: SecretFormProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => input.current?.focus(), []);
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    onSubmit(new FormData(event.target as HTMLFormElement).get('secret') as string);
  };
  return (
    <form onSubmit={submit}>
      <div class="row">
        <input
          name="secret"
          type="password"
          aria-label={label}
          placeholder={label}
          required
          ref={input}
        />
        <button class="primary">Continue</button>
      </div>
      {error && (
        <p class="fault" role="alert">
          {error}
        </p>
      )}
    </form>
  );
}
