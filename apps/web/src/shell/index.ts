export { Callout, type Tone } from './Callout.tsx';
export { Loading, Placeholder } from './Placeholder.tsx';
export { useSession } from './session.ts';
export { useTarget, useTargetHref, type Target } from './target.ts';
