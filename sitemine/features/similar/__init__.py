"""The pages most like one page."""
