"""What a visitor works on and passes around: workspaces, samples, lessons and share links."""
