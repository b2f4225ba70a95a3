// Preloaded into an installed Pagewise, it makes any outgoing connection fatal, even one in a `try`.
import { writeSync } from 'node:fs';
import { Socket } from 'node:net';
import process from 'node:process';

Socket.prototype.connect = () => {
  writeSync(2, `${new Error('Pagewise tried to connect').stack}\n`);
  process.exit(3);
};
