"""One module for each format that games can be exported in. `formats.writing` lists them."""
