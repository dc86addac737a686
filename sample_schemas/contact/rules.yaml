example:
  principal: {may_create_admins: false}
business:
  - code: no_way_to_reach
    when: output.role == "admin"
    require: output.email != null or "phone" in output
    at: /email
    otherwise: needs_info
authorization:
  - code: may_not_create_admins
    require: output.role == "user" or principal.may_create_admins
