"""Find what is wrong with a site: a view of the site, and the checks that read it."""
