example:
  principal: {payment_limit: 1000}
business:
  - code: total_is_not_the_sum
    require: output.total == sum(item.quantity * item.unit_price for item in output.items)
    feedback: The total must be the sum of quantity times unit_price over all items. Check each against the invoice.
  - code: due_date_out_of_range
    require: 0 <= date(output.due) - date(output.issued) <= 90
    otherwise: needs_info
authorization:
  - code: over_payment_limit
    require: output.total <= principal.payment_limit
    otherwise: escalate
