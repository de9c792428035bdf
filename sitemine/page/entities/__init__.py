"""The things that a page describes for machines: in JSON-LD, microdata and Open Graph."""
