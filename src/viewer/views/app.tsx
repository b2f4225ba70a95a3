import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { hasToken, needsToken, setToken } from '../state/api.js';
import { outage, overview } from '../state/server.js';
import { begin, opened, openFile, view } from '../state/session.js';
import { Banners } from './banners.js';
import { Message, SecretForm } from './controls.js';
import { Header } from './header.js';
import { Home } from './home.js';
import { Inspector } from './inspector.js';
import { PageStrip } from './page-strip.js';
import { Stage } from './stage.js';
import { Training } from './training.js';
import { sentence } from './wording.js';

function TokenPrompt(): VNode {
  const wasRefused = useSignal(hasToken());
  const submit = async (token: string): Promise<void> => {
    // A header cannot carry other characters, and no token has them.
    setToken(token.trim().replace(/[^!-~]/g, '?'));
    await begin();
    wasRefused.value = needsToken.value;
  };
  return (
    <Message icon="lock" title="This server needs its token">
      <p>It is the one that “pagewise serve” was started with.</p>
      <SecretForm
        label="Token"
        error={wasRefused.value ? 'That is not the token.' : undefined}
        onSubmit={(token) => void submit(token)}
      />
    </Message>
  );
}

function Main(): VNode {
  if (needsToken.value) return <TokenPrompt />;
  if (!overview.value) {
    if (!outage.value) return <Message title="Connecting" />;
    return (
      <Message icon="alert" title="No connection">
        <p>{sentence(outage.value)}</p>
      </Message>
    );
  }
  if (view.value === 'training') return <Training overview={overview.value} />;
  const shown = view.value === 'document' ? opened.value : undefined;
  if (!shown) return <Home overview={overview.value} />;
  return (
    <div class="workspace">
      <PageStrip sheets={shown.sheets} />
      <Stage pageCount={shown.sheets.length} />
      <Inspector />
    </div>
  );
}

export function App(): VNode {
  const isDragging = useSignal(false);
  const onDragOver = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    isDragging.value = true;
  };
  const onDrop = (event: DragEvent): void => {
    const file = event.dataTransfer?.files[0];
    isDragging.value = false;
    if (!file) return;
    event.preventDefault();
    void openFile(file);
  };
  return (
    <div class="app" onDragOver={onDragOver} onDrop={onDrop}>
      <Header />
      <Banners />
      <main>
        <Main />
      </main>
      {isDragging.value && (
        <div class="drop-veil" onDragLeave={() => (isDragging.value = false)}>
          Drop to open
        </div>
      )}
    </div>
  );
}
