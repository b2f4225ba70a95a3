import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { DocumentSummary } from '../../server/corrections/store.js';
import type { Overview } from '../../server/viewer-answers.js';
import { request } from '../state/api.js';
import { attempt } from '../state/server.js';
import {
  closeDocument,
  opened,
  openFile,
  opening,
  openSample,
  openSaved,
} from '../state/session.js';
import { Icon, IconButton, Message, SecretForm } from './controls.js';
import { counted, sentence, when } from './wording.js';

function Choices(): VNode {
  const input = useRef<HTMLInputElement>(null);
  const take = (picker: HTMLInputElement): void => {
    if (picker.files?.[0]) void openFile(picker.files[0]);
    picker.value = '';
  };
  return (
    <div class="row">
      <button class="primary" onClick={() => input.current?.click()}>
        Choose a file
      </button>
      <button onClick={openSample}>Try the sample</button>
      <input ref={input} type="file" hidden onChange={({ currentTarget }) => take(currentTarget)} />
    </div>
  );
}

function DropZone({ maxMegabytes }: Pick<Overview, 'maxMegabytes'>): VNode {
  if (!opening.value) {
    return (
      <Message icon="file" title="Drop a PDF or an image here">
        <p>Up to {maxMegabytes} MB. It is kept only if you correct or confirm a page.</p>
        <Choices />
      </Message>
    );
  }
  const { file, error, password } = opening.value;
  const cancel = (
    <button class="quiet" onClick={closeDocument}>
      Cancel
    </button>
  );
  if (!error) return <Message title={`Opening ${file.name}`}>{cancel}</Message>;
  if (error.includes('X-PDF-Password')) {
    return (
      <Message icon="lock" title={`${file.name} is locked`}>
        <SecretForm
          label="Password"
          error={password && 'That password does not open it.'}
          onSubmit={(secret) => void openFile(file, secret)}
        />
        {cancel}
      </Message>
    );
  }
  return (
    <Message icon="alert" title={`${file.name} could not be opened`}>
      <p>{sentence(error)}</p>
      <Choices />
    </Message>
  );
}

function SavedDocument({ saved }: { saved: DocumentSummary }): VNode {
  const { id, name, pages, savedAt } = saved;
  const remove = (): void => {
    if (!confirm(`Delete ${name} and its corrections? This cannot be undone.`)) return;
    if (opened.value?.upload.id === id) closeDocument();
    void attempt(() => request(`viewer/documents/${id}`, { method: 'DELETE' }));
  };
  return (
    <li class="row">
      <button class="quiet entry" onClick={() => openSaved(saved)}>
        <Icon name="file" />
        <span class="cut">{name}</span>
        <small>{counted(pages, 'page')} corrected</small>
        <small class="wide-only">{savedAt && when(savedAt)}</small>
      </button>
      <IconButton icon="bin" label={`Delete ${name}`} onClick={remove} />
    </li>
  );
}

export function Home({ overview }: { overview: Overview }): VNode {
  const { documents, folder, maxMegabytes } = overview;
  return (
    <div class="column home">
      <h1>Read a document. Correct it. Train on it.</h1>
      <p class="lead">
        See each page’s class, layout, words and fields. What you put right becomes the training
        data for a model of your own.
      </p>
      <section class="drop-zone" aria-label="Open a document">
        <DropZone maxMegabytes={maxMegabytes} />
      </section>
      {documents.length > 0 && (
        <section>
          <h2>Saved documents</h2>
          <ul class="card saved">
            {documents.map((saved) => (
              <SavedDocument key={saved.id} saved={saved} />
            ))}
          </ul>
          <small>
            Kept in <code>{folder}</code>
          </small>
        </section>
      )}
    </div>
  );
}
