example:
  facts:
    order: {id: A-17, paid: 100, refunded: 20}
    policy: {limit: 200}
  principal: {role: agent, approval_limit: 50}
business:
  - code: wrong_order
    require: output.order_id == facts.order.id
    feedback: Use the id of the order that the customer is asking about, exactly as it is written.
  - code: amount_exceeds_remaining
    when: output.action == "refund"
    require: output.amount <= min(facts.order.paid - facts.order.refunded, facts.policy.limit)
    at: /amount
    otherwise: reject
    feedback: The amount is more than can be refunded on this order. If you are unsure of it, use the action ask.
authorization:
  - code: over_approval_limit
    when: output.action == "refund"
    require: output.amount <= principal.approval_limit
    otherwise: escalate
  - code: asking_needs_no_approval
    when: output.action == "ask"
    require: true
