/** Stands where a Secret's value was taken out. It blocks the plan until it is replaced. */
export const WITHHELD = '<fieldwork:withheld>';

/** Asks for the value that the Secret has in the cluster. */
export const KEEP_LIVE = '<fieldwork:keep>';

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
