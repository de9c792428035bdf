"""Links to add between a site's pages."""
