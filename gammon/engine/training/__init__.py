"""Network training by self-play, with numpy."""
