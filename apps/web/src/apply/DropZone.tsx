import { useWindowEvent } from '@mantine/hooks';
import { IconFileUpload } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import classes from './apply.module.css';
import { droppedFiles, type PickedFile } from './files.ts';

interface Props {
  onFiles: (files: Promise<PickedFile[]>) => void;
  children: ReactNode;
}

/** Takes files dropped anywhere in the window, before the editor or the browser can. */
export function DropZone({ onFiles, children }: Props) {
  const [isOver, setOver] = useState(false);
  const withFiles = (handle: (transfer: DataTransfer) => void) => (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    event.stopPropagation();
    handle(event.dataTransfer);
  };
  const onDrop = withFiles((transfer) => {
    setOver(false);
    onFiles(droppedFiles(transfer));
  });
  const onDragOver = withFiles(() => setOver(true));
  useWindowEvent('dragover', onDragOver, true);
  useWindowEvent('drop', onDrop, true);
  useWindowEvent('dragleave', ({ relatedTarget }) => relatedTarget ?? setOver(false), true);

  return (
    <div className={classes.screen}>
      {children}
      {isOver && (
        <div className={classes.drop}>
          <IconFileUpload size={32} stroke={1.5} aria-hidden />
          <b>Drop files or a folder</b>
          They take the place of the editor’s text, which Undo brings back.
        </div>
      )}
    </div>
  );
}
