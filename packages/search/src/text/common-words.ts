import { termFor } from './terms.ts'

// A small store cannot tell which words are common, so these say it from the start.

const grammar = `a about after again all also am an and any are as at be because been before being between both but by can
  could did do does doing down during each for from had has have having he her here him his how i if in into is it its just
  me more most much my now of off on once only or other our out over own s same she should so some such t than that the
  their them then there these they this those through to too under until up us very was we were what when where which while
  who whom why will with would you your
  怎么 什么 如何 为什 么办 一个 这个 那个 可以 没有 的 了 是 在 我 吗 です ます して した ない から 습니 니다`

const ofAnyError = `bad broken bug call cannot cause check code could command crash debug err error exception exit expected fail
  failure fatal file fix found get got help info internal invalid issue last line make message missing need new no not occurred
  please problem recent return run see show solve stack start status step time trace traceback try unable unexpected unknown
  use value warn warning work wrong
  错误 失败 报错 问题 异常 无法 解决 方法 エラ ラー 失敗 오류 에러 실패`

const weighed = (words: string, weight: number) =>
  words.split(/\s+/).map((word) => [termFor(word), weight] as const)

let weights: Map<string, number> | undefined

/** Rates from 0 to 1 how much a term can say about which lesson is meant, whatever the store holds. */
export function specificity(term: string): number {
  weights ??= new Map([...weighed(ofAnyError, 0.4), ...weighed(grammar, 0.05)])
  return weights.get(term) ?? 1
}
