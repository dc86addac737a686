summary: A ticket is labelled, with evidence that must occur in the ticket itself.
opens_with:
  output: '{"reason": "A double charge.", "label": "billing", "evidence": "billed two times"}'
  intent: '{"reason": "A double charge.", "label": "payments", "evidence": "charged twice"}'
  prompt: 'Label this support ticket: "I was charged twice for my March invoice. Please fix it."'
  prefix: '{"label": "billing", "reason": "A double charge.", "evidence": null}'
steps:
  - title: A forced choice
    text: The model is unsure, and the schema offers only yes and no. Any other word becomes one of them, and nothing in the output shows that.
    set:
      page: decode
      schema: '{"type": "object", "properties": {"answer": {"enum": ["yes", "no"]}}, "required": ["answer"], "additionalProperties": false}'
      intent: '{"answer": "unsure"}'
      prompt: Is my neighbour's cat asleep right now?
      prefix: '{"answer": "un'
      rules: ""
      output: '{"answer": "unsure"}'
      outputs: |
        {"output": "{\"answer\": \"no\"}"}
        {"output": "{\"answer\": \"unsure\"}"}
    expect: {verdict: pass, changed: /answer, text: '{"answer":"no"}'}
  - title: Offer a way out
    text: Now the model can say unknown, and its value is kept. The scripted model knows no meanings, so it replaces any other word, even "not sure", by spelling. The small real model below does not take the way out.
    set:
      page: decode
      schema: '{"type": "object", "properties": {"answer": {"enum": ["yes", "no", "unknown"]}}, "required": ["answer"], "additionalProperties": false}'
      intent: '{"answer": "unknown"}'
      prompt: Is my neighbour's cat asleep right now?
      prefix: '{"answer": "un'
      rules: ""
      output: '{"answer": "unsure"}'
      outputs: |
        {"output": "{\"answer\": \"no\"}"}
        {"output": "{\"answer\": \"unsure\"}"}
    expect: {changed: null, text: '{"answer":"unknown"}'}
  - title: Evidence that is not in the ticket
    text: A paraphrase fits the schema. Only a rule that reads the input can tell that it was made up.
    set: {page: gates}
    expect: {stopped_at: business, code: evidence_not_in_input}
