"""Item pipelines, in order: meta tags, dust, extract, store. Each passes on unknown items."""
