// Who may use the server. A page on another site can send requests to it, and can rebind a name of its own to it.
import { createHash, timingSafeEqual } from 'node:crypto';
import { BlockList, isIP, isIPv6 } from 'node:net';
import { hostname as machineName } from 'node:os';
import type { MiddlewareHandler } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import { UsageError } from '../system/errors.js';
import type { ServeSettings } from './options.js';
import { Refusal } from './refusal.js';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

const isLoopback = (host: string): boolean =>
  host === 'localhost' || (isIP(host) > 0 && LOOPBACK.check(host, isIPv6(host) ? 'ipv6' : 'ipv4'));

export function checkExposure({ host, allowedHosts, token }: ServeSettings): void {
  const open = [host, ...allowedHosts].find((name) => !isLoopback(name));
  if (open === undefined || token !== undefined) return;
  throw new UsageError(
    `other machines may reach ${open}, so it needs a token: set PAGEWISE_TOKEN, or give --token`,
  );
}

export function ownSiteOnly({ host, allowedHosts, token }: ServeSettings): MiddlewareHandler {
  const names = [host.toLowerCase(), machineName().toLowerCase(), ...allowedHosts];
  const isOurs = (name: string): boolean =>
    isLoopback(name) || (token !== undefined && (isIP(name) > 0 || names.includes(name)));
  return async (c, next) => {
    const url = new URL(c.req.url);
    if (!isOurs(url.hostname.replace(/^\[|\]$/g, ''))) {
      throw new Refusal(
        403,
        `this server is not called ${url.hostname}: start it with --allow-host and a token`,
      );
    }
    const origin = c.req.header('Origin') ?? url.origin;
    const site = URL.canParse(origin) ? new URL(origin) : undefined;
    // A proxy may rewrite the Host, and leaves the Origin as it is.
    const isProxy = site?.port === '' && allowedHosts.includes(site.hostname);
    if (site?.host !== url.host && !isProxy)
      throw new Refusal(403, 'a page on another site may not use this server');
    await next();
  };
}

const digestOf = (text: string): Buffer => createHash('sha256').update(text).digest();

export function tokenHoldersOnly({ token }: ServeSettings): MiddlewareHandler {
  return async (c, next) => {
    const given = /^Bearer +(\S+)$/i.exec(c.req.header('Authorization') ?? '')?.[1] ?? '';
    if (token !== undefined && !timingSafeEqual(digestOf(given), digestOf(token)))
      throw new Refusal(401, 'send this server\'s token, as "Authorization: Bearer TOKEN"');
    await next();
  };
}

export const strictHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    styleSrc: ["'self'"],
    imgSrc: ["'self'", 'blob:'],
    connectSrc: ["'self'"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
  },
  xFrameOptions: 'DENY',
  // Whether a name is HTTPS for good is for its proxy to say.
  strictTransportSecurity: false,
});
