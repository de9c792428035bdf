"""A read-only Model Context Protocol server, for assistants."""
