// The parts that the test bed builds on.
export { createAdminClient, type Access, type AdminRequest } from './admin.ts';
export { findBinaries, type Binaries } from './binaries.ts';
export { createCertificate } from './certificate.ts';
export { CONTEXT, writeKubeconfig } from './kubeconfig.ts';
