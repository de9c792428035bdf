"""Words, sentences, titles and term weights, in the language of each page."""
