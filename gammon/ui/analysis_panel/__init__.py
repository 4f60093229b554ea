"""The analysis panel, which Play, Review, Position and drills share."""
