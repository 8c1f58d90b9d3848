// A replica loads this before its own code. Each message from the parent sets how far its clock is off.
const trueNow = Date.now
let offsetMs = 0

Date.now = () => trueNow() + offsetMs

process.on('message', (ms: number) => {
  offsetMs = ms
  process.send?.('set')
})
// A run that is killed leaves no replica behind.
process.on('disconnect', () => process.exit(1))
process.channel?.unref()
