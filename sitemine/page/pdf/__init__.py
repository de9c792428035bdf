"""Read a PDF: its lines, paragraphs and title."""
