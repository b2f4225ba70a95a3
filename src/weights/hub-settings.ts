import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { UsageError } from '../system/errors.js';

export interface HubSettings {
  endpoint: string;
  cache: string;
  offline: boolean;
  token?: string;
}

/** An empty variable counts as unset. */
function variable(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}

function pathVariable(name: string): string | undefined {
  return variable(name)?.replace(/^~(?=$|[/\\])/, () => homedir());
}

function isOn(name: string): boolean {
  return /^(1|on|yes|true)$/i.test(variable(name) ?? '');
}

/** Reads the variables that Python's `huggingface_hub` reads, with the same defaults. */
export async function readHubSettings(): Promise<HubSettings> {
  const home =
    pathVariable('HF_HOME') ??
    join(pathVariable('XDG_CACHE_HOME') ?? join(homedir(), '.cache'), 'huggingface');
  const tokenFile = pathVariable('HF_TOKEN_PATH') ?? join(home, 'token');
  const token = variable('HF_TOKEN') ?? (await readFile(tokenFile, 'utf8').catch(() => '')).trim();
  // `fetch` quotes a header that it refuses, which would put the secret in a message.
  if (/[^\x21-\x7e]/.test(token)) {
    throw new UsageError(`the token in HF_TOKEN or ${tokenFile} is not one word; copy it again`);
  }
  const endpoint = variable('HF_ENDPOINT') ?? 'https://huggingface.co';
  if (!/^https?:\/\//i.test(endpoint) || !URL.canParse(endpoint)) {
    throw new UsageError(`HF_ENDPOINT is "${endpoint}"; give an address that starts with https://`);
  }
  return {
    endpoint: endpoint.replace(/\/+$/, ''),
    cache:
      pathVariable('HF_HUB_CACHE') ?? pathVariable('HUGGINGFACE_HUB_CACHE') ?? join(home, 'hub'),
    offline: isOn('HF_HUB_OFFLINE') || isOn('TRANSFORMERS_OFFLINE'),
    token: token || undefined,
  };
}
