"""One module for each format that can be exported. `formats.writing` lists those that hold only games."""
