"""The board. It knows no rules: it is given a scene and a theme, and reports gestures."""
