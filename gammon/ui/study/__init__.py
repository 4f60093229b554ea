"""The widgets that several study screens share."""
