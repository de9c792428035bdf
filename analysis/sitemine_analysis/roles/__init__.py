"""Tell what authors wrote from what a CMS generated around it."""
