"""Scripts that refit the weights in the analysis package. Run them as `python -m training.NAME`."""
