"""Pages as Markdown: `reading` sorts the main content into `parts`, and `writing` sets them."""
