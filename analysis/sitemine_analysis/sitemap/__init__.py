"""Described site maps, after Dmitriev and Lagoze. `build.build_site_map` is the way in."""
