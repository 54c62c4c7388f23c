import { createRemoteJWKSet, customFetch as keysFetch, errors, jwtVerify } from 'jose';
import * as oidc from 'openid-client';
import type { Logger } from 'pino';
import { Agent, fetch as fetchWith } from 'undici';
import { HttpError } from '../problem.ts';
import type { SignInSettings } from '../teamSettings.ts';
import { personOf, type Person } from './person.ts';

const TIMEOUT_SECONDS = 10;
const CLOCK_TOLERANCE_SECONDS = 5;
const RENEWAL_LEAD_MS = 60_000;

/** What ties the issuer's answer to the sign-in that asked for it. */
export interface Checks {
  state: string;
  nonce: string;
  verifier: string;
}

export interface Tokens {
  subject: string;
  id: string;
  refresh?: string;
  renewAt: number;
  expiresAt: number;
}

export interface Grant {
  person: Person;
  tokens: Tokens;
}

/** A code such as `invalid_grant`. Messages are left out: they can quote tokens. */
function reasonOf(error: unknown): string {
  const { error: said, code, name, cause } = error as Record<string, unknown>;
  const reason = said ?? code ?? (cause as NodeJS.ErrnoException | undefined)?.code ?? name;
  return typeof reason === 'string' && /^[\w.-]{1,64}$/.test(reason) ? reason : 'unknown';
}

function tokenFault(error: unknown): string | undefined {
  if (error instanceof errors.JWTExpired) return 'has expired';
  if (error instanceof errors.JWTClaimValidationFailed)
    return `has a missing or wrong "${error.claim}" claim`;
  const aboutTheIssuer = ['ERR_JOSE_GENERIC', 'ERR_JWKS_TIMEOUT', 'ERR_JWKS_INVALID'];
  if (!(error instanceof errors.JOSEError) || aboutTheIssuer.includes(error.code)) return undefined;
  return 'is not a JWT that the issuer signed';
}

/** The OpenID Connect provider. It is looked up on first use, and again until that succeeds. */
export class Issuer {
  readonly #settings: SignInSettings;
  readonly #redirectUri: string;
  readonly #log: Logger;
  readonly #agent: Agent;
  #found: ReturnType<Issuer['lookUp']> | undefined;

  constructor(settings: SignInSettings, redirectUri: string, log: Logger) {
    this.#settings = settings;
    this.#redirectUri = redirectUri;
    this.#log = log;
    this.#agent = new Agent({ connect: { ca: settings.ca } });
  }

  discover(): ReturnType<Issuer['lookUp']> {
    return (this.#found ??= this.lookUp().catch((error: unknown) => {
      this.#found = undefined;
      throw this.#unavailable(error);
    }));
  }

  async begin(): Promise<{ url: string; checks: Checks }> {
    const [state, nonce, verifier] = [
      oidc.randomState(),
      oidc.randomNonce(),
      oidc.randomPKCECodeVerifier(),
    ];
    const url = oidc.buildAuthorizationUrl((await this.discover()).client, {
      redirect_uri: this.#redirectUri,
      scope: [...new Set(['openid', ...this.#settings.scopes])].join(' '),
      state,
      nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
    });
    return { url: url.href, checks: { state, nonce, verifier } };
  }

  /** `query` is what the issuer sent the browser back with. */
  async complete(query: URLSearchParams, { state, nonce, verifier }: Checks): Promise<Grant> {
    const { client } = await this.discover();
    const url = new URL(`${this.#redirectUri}?${query.toString()}`);
    const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
    const grant = await this.#grantOf(oidc.authorizationCodeGrant(client, url, checks));
    if (grant) return grant;
    throw new HttpError(502, 'sign-in-failed', 'The issuer sent no ID token.');
  }

  /** Undefined when the issuer gives this person no new ID token. */
  async renew({ refresh, subject }: Tokens): Promise<Grant | undefined> {
    if (!refresh) return undefined;
    const { client } = await this.discover();
    try {
      const grant = await this.#grantOf(oidc.refreshTokenGrant(client, refresh));
      if (grant?.tokens.subject !== subject) return undefined;
      return { ...grant, tokens: { ...grant.tokens, refresh: grant.tokens.refresh ?? refresh } };
    } catch (error) {
      if (error instanceof HttpError && error.status === 403) return undefined;
      throw error;
    }
  }

  async verify(token: string): Promise<Person> {
    const { client, keys } = await this.discover();
    const { payload } = await jwtVerify(token, keys, {
      issuer: client.serverMetadata().issuer,
      audience: this.#settings.audiences,
      requiredClaims: ['exp'],
      clockTolerance: CLOCK_TOLERANCE_SECONDS,
    }).catch((error: unknown) => {
      const fault = tokenFault(error);
      throw fault
        ? new HttpError(401, 'unauthorized', `The bearer token ${fault}.`)
        : this.#unavailable(error);
    });
    return personOf(payload, this.#settings);
  }

  close(): Promise<void> {
    return this.#agent.destroy();
  }

  private async lookUp() {
    const { issuer, clientId, clientSecret } = this.#settings;
    const fetch = (url: string, options: object) =>
      fetchWith(url, { ...options, dispatcher: this.#agent }) as Promise<Response>;
    const server = new URL(issuer);
    const overHttp = server.protocol === 'http:';
    const client = await oidc.discovery(server, clientId, clientSecret, undefined, {
      [oidc.customFetch]: fetch,
      timeout: TIMEOUT_SECONDS,
      execute: [oidc.enableNonRepudiationChecks, ...(overHttp ? [oidc.allowInsecureRequests] : [])],
    });
    const keysUrl = new URL(client.serverMetadata().jwks_uri ?? '');
    if (!overHttp && keysUrl.protocol !== 'https:') throw new errors.JWKSInvalid();
    return { client, keys: createRemoteJWKSet(keysUrl, { [keysFetch]: fetch }) };
  }

  async #grantOf(
    answer: Promise<oidc.TokenEndpointResponse & oidc.TokenEndpointResponseHelpers>,
  ): Promise<Grant | undefined> {
    try {
      const response = await answer;
      const claims = response.claims();
      if (!claims || !response.id_token) return undefined;
      const more = await this.#missingClaims(claims, response.access_token);
      const expiresAt = claims.exp * 1000;
      const renewAt = expiresAt - Math.min(RENEWAL_LEAD_MS, (expiresAt - claims.iat * 1000) / 2);
      const { id_token: id, refresh_token: refresh } = response;
      return {
        person: personOf({ ...more, ...claims }, this.#settings),
        tokens: { subject: claims.sub, id, refresh, renewAt, expiresAt },
      };
    } catch (error) {
      if (error instanceof HttpError) throw error;
      const refused =
        error instanceof oidc.AuthorizationResponseError ||
        (error instanceof oidc.ResponseBodyError && error.error === 'invalid_grant');
      if (!refused) throw this.#unavailable(error);
      throw new HttpError(
        403,
        'sign-in-refused',
        `The issuer refused the sign-in (${reasonOf(error)}).`,
      );
    }
  }

  /** The standard lets an issuer keep a scope's claims out of the ID token. */
  async #missingClaims(claims: oidc.IDToken, accessToken: string) {
    const { client } = await this.discover();
    const { usernameClaim, groupsClaim } = this.#settings;
    const needed = [
      usernameClaim,
      groupsClaim,
      ...(usernameClaim === 'email' ? ['email_verified'] : []),
    ];
    if (needed.every((name) => name in claims) || !client.serverMetadata().userinfo_endpoint)
      return {};
    const info = await oidc.fetchUserInfo(client, accessToken, claims.sub);
    // A verdict on one address says nothing about another.
    return claims.email && info.email !== claims.email ? { ...info, email_verified: false } : info;
  }

  #unavailable(error: unknown): HttpError {
    const [{ issuer }, reason] = [this.#settings, reasonOf(error)];
    this.#log.warn({ issuer, reason }, 'the issuer gave no usable answer');
    return new HttpError(
      502,
      'issuer-unavailable',
      `The issuer ${issuer} gave no usable answer (${reason}).`,
    );
  }
}
