import {
  PushNotificationNotSupportedError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from '@a2a-js/sdk/errors'
import { type Method, sendMessage } from './send-message.ts'

const noTask: Method = () => Promise.reject(new TaskNotFoundError('this agent makes no tasks'))
const noPush: Method = () => Promise.reject(new PushNotificationNotSupportedError())
const noStream: Method = () =>
  Promise.reject(new UnsupportedOperationError('this agent does not stream; use SendMessage'))

/** Answers every method of A2A 1.0 as an agent with no tasks and no optional capabilities would. */
export const methods: ReadonlyMap<string, Method> = new Map(
  Object.entries<Method>({
    SendMessage: sendMessage,
    SendStreamingMessage: noStream,
    SubscribeToTask: noStream,
    GetTask: noTask,
    CancelTask: noTask,
    ListTasks: async () => ({ result: { tasks: [], nextPageToken: '', pageSize: 0, totalSize: 0 } }),
    CreateTaskPushNotificationConfig: noPush,
    GetTaskPushNotificationConfig: noPush,
    ListTaskPushNotificationConfigs: noPush,
    DeleteTaskPushNotificationConfig: noPush,
    GetExtendedAgentCard: () =>
      Promise.reject(new UnsupportedOperationError('this agent has no extended card')),
  }),
)
