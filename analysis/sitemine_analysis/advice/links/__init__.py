"""Find words in a page's prose that should link to another page."""
