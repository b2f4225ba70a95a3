import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** `PAGEWISE_CHROMIUM` names one that is not on the PATH. */
export const CHROMIUM =
  process.env.PAGEWISE_CHROMIUM ||
  process.env.PATH.split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .find(existsSync);

export const NO_CHROMIUM = 'there is no Chromium on the PATH or in PAGEWISE_CHROMIUM';

export const launchBrowser = () =>
  chromium.launch({ executablePath: CHROMIUM, args: ['--disable-gpu', '--disable-quic'] });
