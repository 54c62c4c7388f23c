import { plainPage } from './plainPage.ts';

/** For a browser without the token. It holds no text from the request. */
export function tokenPage({ rejected }: { rejected: boolean }): string {
  const body = `
  <h1>${rejected ? 'That token is not the current one' : 'Fieldwork needs its token'}</h1>
  <p>This server holds your cluster credentials, so it opens only from the address that
    <code>fieldwork serve</code> printed in your terminal:</p>
  <pre>http://127.0.0.1:PORT/?token=…</pre>
  <p>The token changes at every start, unless <code>FIELDWORK_TOKEN</code> sets it.</p>
  <form>
    <label for="token">Or paste the token</label>
    <div class="row">
      <input id="token" name="token" type="password" autocomplete="off" required autofocus>
      <button>Open</button>
    </div>
  </form>
`;
  return plainPage('Fieldwork needs its token', body);
}
