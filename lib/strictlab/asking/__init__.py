"""From an adapted schema to a call: request bodies, and programs that send them."""
