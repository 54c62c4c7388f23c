import type { Location, TextEdit } from '@fieldwork/manifest';
import { createContext } from 'react';
import type { StepConflict } from './decisions.ts';

/** What a plan can do to the text that it was made from. Edits are absent once that has changed. */
export interface EditorLink {
  reveal: (location: Location) => void;
  edit?: (edits: TextEdit[]) => void;
  /** Edits one object to agree with its fields that are left or shared; false if it cannot. */
  matchChoices?: (conflicts: StepConflict[]) => Promise<boolean>;
}

export const EditorLinkContext = createContext<EditorLink | undefined>(undefined);
