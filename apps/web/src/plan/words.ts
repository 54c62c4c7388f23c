import type { Resolution, Verification } from '@fieldwork/api';
import {
  IconAlertTriangle,
  IconCircleDashed,
  IconCircleX,
  IconClockExclamation,
  IconEqual,
  IconHelpHexagon,
  IconPencil,
  IconPlayerSkipForward,
  IconPlus,
  IconReplace,
  IconTrash,
  type Icon,
} from '@tabler/icons-react';
import type { Tone } from '../shell/index.ts';
import type { RowState } from './rows.ts';

/** In the order in which counts are listed. */
export const STATES: Record<RowState, { icon: Icon; tone: Tone }> = {
  failed: { icon: IconCircleX, tone: 'bad' },
  conflict: { icon: IconAlertTriangle, tone: 'warn' },
  unknown: { icon: IconHelpHexagon, tone: 'warn' },
  stale: { icon: IconClockExclamation, tone: 'warn' },
  deleted: { icon: IconTrash, tone: 'bad' },
  replaced: { icon: IconReplace, tone: 'bad' },
  created: { icon: IconPlus, tone: 'good' },
  configured: { icon: IconPencil, tone: 'info' },
  skipped: { icon: IconPlayerSkipForward, tone: 'quiet' },
  unchanged: { icon: IconEqual, tone: 'quiet' },
  unchecked: { icon: IconCircleDashed, tone: 'quiet' },
  pending: { icon: IconCircleDashed, tone: 'quiet' },
};

export const VERIFICATIONS: Record<Verification, { label: string; explanation: string }> = {
  server: {
    label: 'server dry run',
    explanation: 'The API server checked exactly this request in a dry run.',
  },
  'stand-in': {
    label: 'stand-in dry run',
    explanation:
      'Its namespace does not exist yet, so the API server checked it in another. It is checked again just before it is written.',
  },
  predicted: {
    label: 'predicted',
    explanation:
      'This takes several writes, so the outcome was computed here and then given a dry run. It is checked again just before it is written.',
  },
  schema: {
    label: 'schema only',
    explanation:
      'The API server cannot check it yet, so it was checked against its schema alone. It gets a dry run just before it is written.',
  },
  none: {
    label: 'not verified',
    explanation: 'Neither a dry run nor a schema has confirmed this step.',
  },
};

export const RESOLUTIONS: Record<Resolution, { label: string; explanation: string }> = {
  leave: { label: 'Leave', explanation: 'Keep the live value and its owner.' },
  take: { label: 'Take', explanation: 'Write your value and become the only owner.' },
  share: { label: 'Share', explanation: 'Keep the live value and own it together.' },
};

export const number = (count: number) => count.toLocaleString('en-US');

export const plural = (count: number, noun: string) =>
  `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
