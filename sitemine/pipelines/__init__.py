"""Item pipelines, in order: meta tags, dust, store."""
