example:
  input: I was charged twice for my March invoice. Please fix it.
business:
  - code: evidence_missing
    when: output.label in ["billing", "technical"]
    require: output.evidence != null and strip(output.evidence) != ""
    at: /evidence
    feedback: A billing or technical label needs evidence. Quote the words of the ticket that show it.
  - code: evidence_not_in_input
    when: output.evidence != null
    require: output.evidence in input
    message: The evidence must be copied from the ticket.
    feedback: Copy the evidence from the ticket word for word, as one unbroken piece.
