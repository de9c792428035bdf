"""A folder for each thing that a user asks. See docs/contributing.md."""
