import type { AdminClient } from './admin.ts';
export const DEMO_NAMESPACE = 'demo';
export async function seedDemo(_admin: AdminClient): Promise<void> {}
