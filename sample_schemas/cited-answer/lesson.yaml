summary: An answer from a Chinese travel policy, with citations. The status decides what else may be present.
opens_with:
  output: '{"version": "1.0", "status": "answered", "citations": [{"source": "travel-policy", "start_line": 2, "end_line": 2, "quote": "北京住宿每晚上限为 750 元"}], "amount": 600}'
  intent: '{"version": "1.0", "status": "answered", "citations": [{"source": "travel-policy", "start_line": 2, "end_line": 2, "quote": "北京住宿每晚上限为 750 元"}], "amount": "600"}'
  prompt: |-
    The source "travel-policy" has three lines:
    差旅报销规定
    北京住宿每晚上限为 750 元。
    其他城市每晚上限为 600 元。
    Answer from it, with a quote: 去北京出差，每晚住宿最多能报销多少？
  prefix: '{"version": "2'
steps:
  - title: A grammar checks no facts
    text: Strict mode mends the type of the amount. It is still 600 beside a quote that says 750.
    set: {page: decode}
    expect: {stopped_at: business, code: amount_not_in_quote}
  - title: Abstaining is a valid answer
    text: With no amount and no citations, an abstention passes every gate.
    set: {page: gates, output: '{"version": "1.0", "status": "abstained", "citations": [], "amount": null}'}
    expect: {verdict: pass}
  - title: No vendor enforces if and then
    text: The rules between status, amount and citations move to the description. Only you check them.
    set: {page: vendors}
    expect: {refused_by: [openai, anthropic]}
