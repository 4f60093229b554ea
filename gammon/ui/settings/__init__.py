"""The Settings, About and Recovery screens."""
