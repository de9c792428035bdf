"""Top-k lists, after Zhang, Zhu, Wang and Li, "Automatic Extraction of Top-k Lists from the Web".

`extract.extract_list` is the way in.
"""
