import { Loading } from '../shell/index.ts';

export default function ApplyScreen() {
  return <Loading label="Loading…" />;
}
