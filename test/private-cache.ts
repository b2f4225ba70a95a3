import { scratchFolder } from './scratch.js';

// Tests neither read nor fill the user's own cache.
process.env.PAGEWISE_CACHE = scratchFolder()('cache');
