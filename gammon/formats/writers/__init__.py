"""One module for each format that can be exported. Each defines `WRITER`."""
