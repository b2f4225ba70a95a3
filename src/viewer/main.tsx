import { render } from 'preact';
import { onKey } from './state/keys.js';
import { isAllSaved } from './state/saving.js';
import { begin } from './state/session.js';
import './styles/controls.css';
import './styles/base.css';
import './styles/shell.css';
import './styles/home.css';
import './styles/document.css';
import './styles/overlay.css';
import './styles/training.css';
import { App } from './views/app.js';

addEventListener('keydown', onKey);
addEventListener('beforeunload', (event) => {
  if (!isAllSaved.value) event.preventDefault();
});
render(<App />, document.body);
void begin();
