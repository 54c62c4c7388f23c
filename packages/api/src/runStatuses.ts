// Apart from the schemas, so that the command can list them without building those.

export const RUN_STATUSES = ['running', 'succeeded', 'failed', 'cancelled', 'interrupted'] as const;
