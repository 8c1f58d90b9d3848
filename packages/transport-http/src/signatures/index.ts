export { signReply, verifyReply } from './reply.ts'
export { signRequest, verifyRequest } from './request.ts'
