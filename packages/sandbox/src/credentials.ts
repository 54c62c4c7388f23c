import { generateKeyPairSync, randomBytes, X509Certificate } from 'node:crypto';
import { join } from 'node:path';
import { createCertificate } from './certificate.ts';
import { makePrivateFolder, readOrCreate, writePrivateFile } from './files.ts';

export interface Credentials {
  /** The administrator's bearer token. */
  token: string;
  /** The API server's certificate, as PEM. */
  ca: string;
  /** Each `.pem` holds a certificate and its key. */
  files: Record<'apiServerPem' | 'etcdPem' | 'etcdCa' | 'serviceAccountKey' | 'tokens', string>;
}

async function createPem(commonName: string): Promise<string> {
  const { cert, key } = await createCertificate(commonName);
  return `${cert.trim()}\n${key.trim()}\n`;
}

function createSigningKey(): string {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  return privateKey.export({ type: 'sec1', format: 'pem' }).toString();
}

/** Made once and kept, so that a copy of the kubeconfig still works after a restart. */
export async function loadCredentials(folder: string): Promise<Credentials> {
  await makePrivateFolder(folder);
  const files = {
    apiServerPem: join(folder, 'kube-apiserver.pem'),
    etcdPem: join(folder, 'etcd.pem'),
    etcdCa: join(folder, 'etcd.crt'),
    serviceAccountKey: join(folder, 'service-account.key'),
    tokens: join(folder, 'tokens.csv'),
  };
  const [token, apiServerPem, etcdPem] = await Promise.all([
    readOrCreate(join(folder, 'admin-token'), () => randomBytes(32).toString('hex')),
    readOrCreate(files.apiServerPem, () => createPem('fieldwork-sandbox')),
    readOrCreate(files.etcdPem, () => createPem('fieldwork-sandbox-etcd')),
    readOrCreate(files.serviceAccountKey, createSigningKey),
  ]);
  await writePrivateFile(files.tokens, `${token},sandbox-admin,sandbox-admin,system:masters\n`);
  await writePrivateFile(files.etcdCa, new X509Certificate(etcdPem).toString());
  return { token, ca: new X509Certificate(apiServerPem).toString(), files };
}
