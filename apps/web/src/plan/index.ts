export type { StepConflict } from './decisions.ts';
export { EditorLinkContext, type EditorLink } from './editorLink.ts';
export { Notices } from './Notices.tsx';
export { PlanDialog } from './PlanDialog.tsx';
export { PlanView } from './PlanView.tsx';
export type { Selection } from './StepList.tsx';
export type { StreamState } from './stream.ts';
export { useReview } from './useReview.ts';
