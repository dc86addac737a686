"""What each page shows. These functions take text and return plain data, so they can run in a worker."""
