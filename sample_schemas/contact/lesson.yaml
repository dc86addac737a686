summary: A contact with an optional field, a nullable one, an enum and a minimum. Each vendor needs something different.
opens_with:
  output: '{"name": "Ann", "age": -5, "role": "Admin", "email": null, "tags": []}'
  intent: '{"name": "Ann", "age": "30", "role": "Admin", "nickname": "A"}'
  prompt: Make a contact for Ann, who is thirty and a moderator. Her friends call her A.
  prefix: '{"name": "Ren\u00e9e", "age": 3'
steps:
  - title: One schema rarely fits all three
    text: OpenAI refuses the optional field, Anthropic refuses the minimum, and Gemini takes it all but does not enforce it all.
    set: {page: vendors}
    expect: {refused_by: [openai, anthropic]}
  - title: What a mask changes
    text: The model wants a string age, the wrong case and an extra key. The output fits the schema, parts of it are invented, and a rule still objects.
    set: {page: decode}
    expect: {stopped_at: business, changed: /age}
  - title: "Strict still fails: a relaxed schema"
    text: Anthropic's grammar has no minimum, so -5 gets through and only gate 2 stops it. Switch to OpenAI to see it bent instead.
    set:
      page: decode
      intent: '{"name": "Ann", "age": -5, "role": "user", "email": null, "tags": []}'
      prompt: Make a contact for Ann, a user whose age is on file as -5.
      decode_target: anthropic
    expect: {stopped_at: schema, code: minimum}
  - title: "Strict still fails: a cut-off"
    text: Every token was legal, but the limit came first. The prefix is alive and does not parse.
    set: {page: decode, max_tokens: 15}
    expect: {stopped_at: response, verdict: incomplete}
  - title: "Strict still fails: a refusal"
    text: The request succeeded, and the model declined. Read the stop signal before you parse.
    set:
      page: gates
      output: |
        {"type": "message", "role": "assistant", "content": [],
         "stop_reason": "refusal",
         "stop_details": {"type": "refusal", "category": "general_harms"}}
    expect: {stopped_at: response, verdict: refused}
  - title: "Strict still fails: enum case"
    text: Claude 5.5 and earlier can change the case of an enum value. Turn on safe repairs to see it mended.
    set: {page: gates, output: '{"name": "Ann", "age": 30, "role": "User", "email": null, "tags": []}'}
    expect: {stopped_at: schema, code: enum_case}
