"""One module for each format that can be read, and the code that several of them share.

`formats.detection` lists the readers, and says which functions one needs.
"""
