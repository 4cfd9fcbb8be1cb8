import { GroundwireError } from '../../core/errors.ts';

const PARTS = /^postgres(?:ql)?:\/\/(?:[^/?#]*@)?(?<server>[^/?#]*)(?<database>[^?#]*)(?<rest>.*)$/is;

/** The URL without its user, password and parameters: all of it that may be shown. */
export function publicUrlOf(url: string): string {
  const { server = '', database = '', rest = '' } = PARTS.exec(url)?.groups ?? {};
  // An unescaped "/", "?" or "#" ends a password early, and its pieces would be shown as a port or a database.
  const isSound = /^(?:\[.*\]|[^:=]*)(?::\d*)?$/.test(server) && !/[@=]/.test(database) && !rest.includes('@');
  if (isSound) return `postgres://${server}${database}`;
  const message =
    "The PostgreSQL URL can't be read. Write it as postgres://USER:PASSWORD@HOST:PORT/DATABASE, with %40 for @, %2F for /, %3F for ? and %23 for # inside any part.";
  throw new GroundwireError('INVALID_OPTION', message);
}
