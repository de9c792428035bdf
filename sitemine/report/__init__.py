"""The report: one HTML application with every result of a site."""
