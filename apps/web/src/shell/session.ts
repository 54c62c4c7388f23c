import type { Session } from '@fieldwork/api';
import { createContext, use } from 'react';

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error('useSession needs a signed-in shell around it');
  return session;
}
