"""The parts of the analysis panel, and the widgets that the study screens share."""
