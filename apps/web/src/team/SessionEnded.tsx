import { Button, Group, Modal, Text } from '@mantine/core';
import { queryString } from '../api/client.ts';
import { leaveEverywhere } from './signOut.ts';

/** Over the page, which stays as it was: a sign-in in another tab brings it back to life. */
export function SessionEnded({ holdsWork }: { holdsWork?: boolean }) {
  const href = `/auth/sign-in${queryString({ returnTo: location.pathname + location.search })}`;
  return (
    <Modal
      opened
      centered
      size={520}
      zIndex={500}
      title={<b>Your session has ended</b>}
      withCloseButton={false}
      overlayProps={{ blur: 8 }}
      onClose={() => {}}
    >
      <Text size="sm">
        Sign in to come back to this page. Your draft is kept, without its Secret values. To keep
        those too, or a form that you are filling in, use a new tab and then return to this one.
      </Text>
      <Group justify="end" gap="xs" mt="md">
        {holdsWork && (
          <Button size="xs" variant="default" mr="auto" onClick={() => leaveEverywhere()}>
            Discard and sign out
          </Button>
        )}
        <Button component="a" href={href} target="_blank" size="xs" variant="default">
          Sign in with a new tab
        </Button>
        <Button component="a" href={href} size="xs" data-autofocus>
          Sign in again
        </Button>
      </Group>
    </Modal>
  );
}
