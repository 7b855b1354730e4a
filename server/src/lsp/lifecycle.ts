// LSP serves nothing before `initialize` or after `shutdown`, and the library leaves that to the server.
import { type Connection, type ConnectionOptions, ErrorCodes, Message, ResponseError } from 'vscode-languageserver';

/** A request that is out of turn is sent on under this name, so that the library makes the reply. */
const REFUSED = 'windowlint/refused';

export type Connect = (options: ConnectionOptions) => Connection;

export function connectInTurn(connect: Connect): Connection {
  let phase: 'new' | 'running' | 'shut down' = 'new';
  const isInTurn = (method: string): boolean =>
    method === 'exit' || phase === (method === 'initialize' ? 'new' : 'running');

  const connection = connect({
    messageStrategy: {
      handleMessage(message, next) {
        if (!Message.isRequest(message) && !Message.isNotification(message)) return next(message);
        const refused = { ...message, method: REFUSED };
        if (!isInTurn(message.method)) return Message.isRequest(message) ? next(refused) : undefined;
        if (message.method === 'initialize') phase = 'running';
        if (message.method === 'shutdown') phase = 'shut down';
        return next(message);
      },
    },
  });
  connection.onRequest(REFUSED, () =>
    phase === 'new'
      ? new ResponseError(ErrorCodes.ServerNotInitialized, 'The server has not been initialized.')
      : new ResponseError(ErrorCodes.InvalidRequest, `The server is already ${phase}.`),
  );
  return connection;
}
