import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge'];
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  String.raw`C:\Program Files\Google\Chrome\Application\chrome.exe`,
  String.raw`C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe`,
];

export const NO_BROWSER = 'No Chromium or Chrome was found. Install one, or set CHROMIUM_PATH.';

/** @returns {string | undefined} */
export function findBrowser() {
  const { CHROMIUM_PATH, PATH = '' } = process.env;
  const onPath = NAMES.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)));
  return (CHROMIUM_PATH ? [CHROMIUM_PATH] : [...onPath, ...USUAL_PLACES]).find((path) => existsSync(path));
}

/** @param {string} home A scratch folder, so that the browser leaves nothing in the real home. */
export async function launchBrowser(home) {
  const executablePath = findBrowser();
  if (!executablePath) throw new Error(NO_BROWSER);
  const { chromium } = await import('playwright-core');
  return chromium.launch({
    executablePath,
    args: ['--disable-quic'],
    env: { PATH: process.env.PATH ?? '', HOME: home },
  });
}
