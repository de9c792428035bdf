"""From bytes to a parsed page: decoding, URL identity, text blocks, links and meta tags."""
