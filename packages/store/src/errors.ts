/** The database cannot be reached. The message holds neither its URL nor what was being stored. */
export class StoreUnavailable extends Error {
  override readonly name = 'StoreUnavailable';

  constructor(cause: unknown) {
    const { message, code } = cause as NodeJS.ErrnoException;
    super(`the database does not answer (${message || code})`, { cause });
  }
}
