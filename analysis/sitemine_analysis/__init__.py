"""The analyses behind sitemine: frozen data in, frozen data out, no I/O."""
