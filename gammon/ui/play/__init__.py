"""The widgets of the play screen."""
