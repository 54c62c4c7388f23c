import type { ApprovalNeed, ChangeRequestStatus } from '@fieldwork/api';
import {
  IconCircleCheck,
  IconCircleX,
  IconGitMerge,
  IconGitPullRequest,
  IconGitPullRequestClosed,
  type Icon,
} from '@tabler/icons-react';
import type { Tone } from '../shell/index.ts';

export const STATUSES: Record<ChangeRequestStatus, { icon: Icon; tone: Tone }> = {
  open: { icon: IconGitPullRequest, tone: 'info' },
  approved: { icon: IconCircleCheck, tone: 'good' },
  applied: { icon: IconGitMerge, tone: 'good' },
  rejected: { icon: IconCircleX, tone: 'bad' },
  withdrawn: { icon: IconGitPullRequestClosed, tone: 'quiet' },
};

export const anyOf = ({ from }: Pick<ApprovalNeed, 'from'>) => from.join(' or ');

/** `payments, and of platform or security`, to follow "the approval of". */
export const approversOf = (needs: ApprovalNeed[]) =>
  [...new Set(needs.map(anyOf))].join(', and of ');
