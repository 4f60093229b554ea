"""Converts the records that `formats` reads, identifies their matches, and appends them."""
