import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';

export interface HeldPort {
  port: number;
  release: () => Promise<void>;
}

/** Listens on a loopback port (any, for 0) to keep it from others. Rejects if it is taken. */
export async function holdPort(port = 0): Promise<HeldPort> {
  const server = createServer((socket) => socket.destroy()).listen(port, '127.0.0.1');
  await once(server, 'listening');
  return {
    port: (server.unref().address() as AddressInfo).port,
    release: () => new Promise((resolve) => server.close(() => resolve())),
  };
}

export interface Ports {
  apiServer: number;
  etcdClient: number;
  etcdPeer: number;
}

/** Three distinct free ports, with the API server on `preferred` if it is free. */
export async function choosePorts(preferred: number): Promise<Ports> {
  const apiServer = await holdPort(preferred).catch(() => holdPort());
  const [etcdClient, etcdPeer] = await Promise.all([holdPort(), holdPort()]);
  await Promise.all([apiServer.release(), etcdClient.release(), etcdPeer.release()]);
  return { apiServer: apiServer.port, etcdClient: etcdClient.port, etcdPeer: etcdPeer.port };
}
