"""Network training: self-play with numpy, and teacher-student distillation with torch."""
