import type { ManifestChange } from '@fieldwork/manifest';
import { useEffect, useRef, type RefObject } from 'react';
import { editObject, type EditorHandle } from '../editor/index.ts';
import type { EditorLink, StepConflict } from '../plan/index.ts';

function changeFor({
  conflict: { manifestPath: path, resolution, live },
}: StepConflict): ManifestChange[] {
  if (!path) return [];
  if (resolution === 'leave') return [{ path, remove: true }];
  return resolution === 'share' && live !== undefined ? [{ path, value: live }] : [];
}

export function useEditorLink(editor: RefObject<EditorHandle | null>, text: string): EditorLink {
  const latestText = useRef(text);
  useEffect(() => {
    latestText.current = text;
  }, [text]);

  return {
    reveal: (location) => editor.current?.reveal(location),
    edit: (edits) => editor.current?.edit(edits),
    async matchChoices(conflicts) {
      const location = conflicts[0]?.step.location;
      const edits = location && (await editObject(text, location, conflicts.flatMap(changeFor)));
      if (edits && latestText.current === text) editor.current?.edit(edits);
      return !!edits;
    },
  };
}
