"""The Learn, Lesson, Drill and Glossary screens."""
