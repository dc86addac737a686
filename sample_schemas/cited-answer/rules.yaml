example:
  input: 去北京出差，每晚住宿最多能报销多少？
  facts:
    sources:
      travel-policy: |
        差旅报销规定
        北京住宿每晚上限为 750 元。
        其他城市每晚上限为 600 元。
      salary-bands: |
        北京办事处的每日补贴为 900 元。
  principal: {may_read: [travel-policy]}
business:
  - code: lines_out_of_order
    require: all(c.start_line <= c.end_line for c in output.citations)
    feedback: In each citation, start_line must not be after end_line.
  - code: quote_not_in_source
    when: all(c.start_line <= c.end_line for c in output.citations)
    require: >
      all(c.source in facts.sources
      and c.end_line <= len(lines(facts.sources[c.source]))
      and c.quote in join(lines(facts.sources[c.source])[c.start_line - 1:c.end_line], "\n")
      for c in output.citations)
    feedback: Cite only the sources that you were given, and copy each quote exactly from the lines that you name.
  - code: amount_not_in_quote
    when: output.status == "answered"
    # A quote can start in the middle of a number, so the source must give the amount too.
    require: >
      output.amount in [n for c in output.citations for n in numbers(c.quote)
      if c.source not in facts.sources or n in numbers(facts.sources[c.source])]
    message: No quote gives this amount.
    feedback: The amount must be a number that one of your quotes states in full.
authorization:
  - code: source_not_permitted
    require: all(c.source in principal.may_read for c in output.citations)
