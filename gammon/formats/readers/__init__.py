"""One module for each format that can be imported. Each defines `READER`."""
