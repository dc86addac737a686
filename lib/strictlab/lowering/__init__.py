"""From a shape and a target to a wire schema, with the codec that maps values both ways."""
