"""A thin layer over CustomTkinter: one look, and a keyboard that reaches everything."""
